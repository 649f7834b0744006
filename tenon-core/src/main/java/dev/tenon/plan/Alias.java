package dev.tenon.plan;

/**
 * One table reference of a query, with its name there. The id survives every rewrite, so that hints can find the
 * reference.
 */
public record Alias(String name, int id) {}
