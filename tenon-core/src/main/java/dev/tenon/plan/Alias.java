package dev.tenon.plan;

/** What a query calls one of its reads of a table. The id stays through every rewrite, so that hints can find the read. */
public record Alias(String name, int id) {}
