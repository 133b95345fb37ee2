import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clipwell.settings")

application = get_wsgi_application()
reverse("home")  # imports every view now, instead of in the first visitor's request
