from tests.models import minilm, model_folder  # noqa: F401
