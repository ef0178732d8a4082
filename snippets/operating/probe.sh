#!/bin/sh
sleep "$1"
echo "Ran on $(hostname)"
