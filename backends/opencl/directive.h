/* Reads a line of source as far as is needed to find the files that it names. */
#ifndef BACKENDS_OPENCL_DIRECTIVE_H
#define BACKENDS_OPENCL_DIRECTIVE_H

/* What follows #KEYWORD and its blanks, if the line is that directive; else NULL. */
const char *directive_operand(const char *line, const char *keyword);

/* What follows the next "__has_include(" and its blanks on the line, or NULL. */
const char *directive_query(const char *at);

#endif
