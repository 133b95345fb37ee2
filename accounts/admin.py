from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import Terminal, Token, User

admin.site.unregister(Group)


@admin.register(User)
class UserAdmin(DjangoUserAdmin):  # type: ignore[type-arg]
    list_display = ["username", "email", "is_moderator", "is_superuser", "date_joined"]
    list_filter = ["is_moderator", "is_superuser", "is_active"]
    search_fields = ["username", "display_name", "email"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "display_name", "bio"]}),
        (_("Roles"), {"fields": ["is_active", "is_moderator", "is_staff", "is_superuser"]}),
    ]

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False  # it would leave the account's files behind and its likes in the counts


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Lists tokens so that one can be revoked by deleting it."""

    list_display = ["user", "created_at"]
    readonly_fields = ["user", "created_at"]
    search_fields = ["user__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Terminal)
class TerminalAdmin(TokenAdmin):
    """Lists terminals so that one can be revoked by deleting it."""

    list_display = ["name", "owner", "created_at"]
    fields = ["name", "owner", "created_at"]
    readonly_fields = ["name", "owner", "created_at"]
    search_fields = ["name", "viewer__imported_name", "owner__username"]
