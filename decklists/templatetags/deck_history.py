from django import template

from decklists.queries.history import decks_played

register = template.Library()
register.filter(decks_played)
