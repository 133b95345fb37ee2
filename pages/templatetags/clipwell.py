import zlib

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

register = template.Library()

TINTS = 8


@register.simple_tag
def icon(name: str) -> str:
    svg = '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>'
    return format_html(svg, static("icons.svg"), name)


@register.filter
def minutes(seconds: float) -> str:
    """75.2 reads 1:15."""
    return "{}:{:02}".format(*divmod(max(1, round(seconds)), 60))


@register.filter
def tint(name: str) -> str:
    """A colour class that is always the same for one name."""
    return f"tint-{zlib.crc32(name.encode()) % TINTS}"
