#!/bin/sh
# Runs a test that reads the corpus, or has ctest report it as skipped. Tests find the corpus in
# CORPUS, which only this script sets, so one that was not declared to need it always fails.
if [ -z "${HALOBLOCK_CORPUS:-}" ]; then
    echo "Skipped: HALOBLOCK_CORPUS is not set"
    exit 77
fi
CORPUS=$HALOBLOCK_CORPUS exec "$@"
