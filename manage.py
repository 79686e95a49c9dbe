#!/usr/bin/env python
from portal.management.main import main

if __name__ == "__main__":
    main()
