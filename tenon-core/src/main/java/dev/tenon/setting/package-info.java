/** The settings that {@code SET} changes, and their values for one statement. */
@NullMarked
package dev.tenon.setting;

import org.jspecify.annotations.NullMarked;
