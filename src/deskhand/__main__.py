import sys

from deskhand.client import main

sys.exit(main())
