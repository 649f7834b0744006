/** The {@code tenon} command: scripts, the shell, and the formats in which they print results. */
@NullMarked
package dev.tenon.cli;

import org.jspecify.annotations.NullMarked;
