"""Why a script scored what it did: a second, watched evaluation and the warnings drawn from it."""
