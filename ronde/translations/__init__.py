"""The site's French, as one .po file for each area under `fr/`."""
