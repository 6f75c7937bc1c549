"""`python -m texel` runs the command line."""

import os
import sys

from texel.comparison import PROGRAM

os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])
