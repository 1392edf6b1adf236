// What is written at build time from the tables of commands and options.
#pragma once

#include <stdio.h>

void write_manual_page(FILE *out);
void write_bash_completion(FILE *out);
