from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("searchui.views.accounts")),
    path("", include("searchui.views.site")),
    path("admin/", admin.site.urls),
]
