/** The page that {@code --report} writes: one file, with no script and nothing to fetch. */
@NullMarked
package dev.tenon.cli.report;

import org.jspecify.annotations.NullMarked;
