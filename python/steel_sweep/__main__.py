"""`python -m steel_sweep` is the `steel-sweep` command."""

from .program import main

main()
