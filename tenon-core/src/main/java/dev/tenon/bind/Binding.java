package dev.tenon.bind;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Table;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Literal;
import dev.tenon.format.FileTables;
import dev.tenon.function.Environment;
import dev.tenon.plan.Meanings;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** What is the same everywhere in one statement. */
record Binding(
        Catalog catalog,
        Supplier<FileTables> files,
        Environment environment,
        ColumnFactory columns,
        List<Literal> parameters,
        SharedPlans sharedPlans,
        HintBinder hints,
        Set<Table> tablesRead,
        Set<String> warnings,
        Meanings meanings) {}
