/**
 * Writes tables: {@link org.ciranda.tables.TextTable} for a terminal, and {@link org.ciranda.tables.SafeCsvWriter} for
 * a spreadsheet.
 */
@NullMarked
package org.ciranda.tables;

import org.jspecify.annotations.NullMarked;
