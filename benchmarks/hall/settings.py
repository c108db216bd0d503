from ronde.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.hall.urls"
