"""``python -m boundaudit``."""

import sys

from boundaudit.cli import main

sys.exit(main())
