import sys

from jaxtopics.cli import main

sys.exit(main())
