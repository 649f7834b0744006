/** Table scans, with the filters that the query and its joins push into them. */
@NullMarked
package dev.tenon.execute.scan;

import org.jspecify.annotations.NullMarked;
