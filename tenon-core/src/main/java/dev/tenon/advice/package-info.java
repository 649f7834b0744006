/** ADVISE and COMPARE JOINS: run a query, find what makes it slow or its answer suspect, and measure the fixes. */
@NullMarked
package dev.tenon.advice;

import org.jspecify.annotations.NullMarked;
