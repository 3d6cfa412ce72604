#!/bin/sh
# Usage: usual.sh FILE OUTPUT
# Grades a top_p.c in the usual way. USUAL_CC and USUAL_LIBS come from bench/usual.mk.
$USUAL_CC "$1" $USUAL_LIBS -o "$2" && exec "$2"
