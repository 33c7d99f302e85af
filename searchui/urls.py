from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("searchui.views.site")),
    path("", include("searchui.views.accounts")),
    path("", include("searchui.views.search")),
    path("", include("searchui.views.analysis")),
    path("", include("searchui.views.originals")),
    path("", include("searchui.views.topics")),
    path("", include("searchui.views.topic_edits")),
    path("", include("searchui.views.own_list")),
    path("", include("searchui.views.tokens")),
    path("", include("searchui.views.terms")),
    path("", include("searchui.views.manage")),
    path("", include("searchui.views.outside")),
    path("", include("searchui.api.urls")),
    path("admin/", admin.site.urls),
]
