/** What is known of one query that has run, and the means to find out more. */
@NullMarked
package dev.tenon.advice.study;

import org.jspecify.annotations.NullMarked;
