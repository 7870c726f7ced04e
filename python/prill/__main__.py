"""`python -m prill` is the `prill` command."""

from prill._command import main

if __name__ == "__main__":
    main()
