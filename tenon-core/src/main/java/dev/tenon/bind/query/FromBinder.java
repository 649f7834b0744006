package dev.tenon.bind.query;

import dev.tenon.bind.context.BindContext;
import dev.tenon.bind.context.ParameterValue;
import dev.tenon.bind.expression.Clause;
import dev.tenon.bind.expression.NameResolver;
import dev.tenon.bind.expression.OptionBinder;
import dev.tenon.bind.expression.OuterScope;
import dev.tenon.bind.expression.QueryBlock;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.CteBinding;
import dev.tenon.bind.scope.Scope;
import dev.tenon.bind.scope.TableElementResolver;
import dev.tenon.catalog.AttachedTable;
import dev.tenon.catalog.Macro;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.Sequence;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.View;
import dev.tenon.catalog.source.NumberedSource;
import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.plan.Lists;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Name;
import dev.tenon.type.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds a FROM clause.
 *
 * <p>An item may reference the columns of the items to its left. With LATERAL, those take precedence over the columns
 * of enclosing queries. Without LATERAL the standard does not expose them at all, so they are searched last.
 */
public final class FromBinder {
    private final OuterScope outerScope;
    private final List<NameResolver> leftScopes;

    public FromBinder(OuterScope outerScope) {
        this(outerScope, List.of());
    }

    private FromBinder(OuterScope outerScope, List<NameResolver> leftScopes) {
        this.outerScope = outerScope;
        this.leftScopes = leftScopes;
    }

    /** The binder for the items to the right of this scope. */
    FromBinder rightOf(Scope left) {
        NameResolver resolver = new QueryBlock(outerScope, left).resolver(Clause.FROM);
        return new FromBinder(outerScope, Lists.concat(List.of(resolver), leftScopes));
    }

    OuterScope outerScope() {
        return outerScope.withOutermost(leftScopes);
    }

    public BoundTable bind(FromItem item) {
        if (!(item instanceof FromItem.Aliased aliased)) {
            return register(item.accept(new ItemBinder(null)), item, false);
        }
        BoundTable table =
                register(aliased.item().accept(new ItemBinder(aliased.alias().text())), aliased.item(), true);
        return register(aliased(table, aliased), item, false);
    }

    /** Registers a bound item with the hint binder and the source map. */
    private BoundTable register(BoundTable table, FromItem item, boolean hidden) {
        outerScope.analysis().sourceMap().note(item, table::rows);
        List<Scope.Entry> entries = table.scope().entries();
        String name = item instanceof FromItem.Join || item instanceof FromItem.Sampled || entries.isEmpty()
                ? null
                : entries.get(0).table();
        if (name != null) {
            outerScope.analysis().hints().addTable(name, hidden, item.position(), table.plan());
        }
        return table;
    }

    private static BoundTable aliased(BoundTable table, FromItem.Aliased aliased) {
        List<Scope.Entry> entries = table.scope().star(List.of());
        List<String> names = new BoundQuery(
                        table.plan(), entries.stream().map(Scope.Entry::name).toList())
                .renamed(aliased.columns())
                .withDistinctNames()
                .names();
        List<Column> columns = entries.stream().map(Scope.Entry::column).toList();
        String alias = aliased.alias().text();
        List<Scope.Entry> renamed = entries.subList(0, aliased.columns().size());
        List<Scope.Entry> implicit = new ArrayList<>(table.scope().entries().stream()
                .filter(entry -> entry.implicit()
                        && !(aliased.item() instanceof FromItem.Join)
                        && renamed.stream().noneMatch(entry::isWithin)
                        && names.stream().noneMatch(entry.name()::equalsIgnoreCase))
                .map(entry -> new Scope.Entry(null, alias, entry.name(), entry.column(), false, true))
                .toList());
        if (aliased.item() instanceof FromItem.TableFunction call
                && TableFunctionBinder.givesScalars(call)
                && renamed.isEmpty()
                && !aliased.alias().matches(names.get(0))) {
            // The alias names the one column too.
            implicit.add(new Scope.Entry(null, alias, alias, columns.get(0), false, true));
        }
        return new BoundTable(
                table.plan(), Scope.of(null, alias, names, columns).concat(new Scope(implicit)));
    }

    private BoundTable named(FromItem.Named named, @Nullable String alias) {
        Name first = named.parts().get(0);
        if (!named.partitions().isEmpty()) {
            return table(outerScope.table(named.parts(), "PARTITION"), named, alias);
        }
        if (named.parts().size() == 1) {
            for (CteBinding item : outerScope.ctes()) {
                if (first.matches(item.name())) {
                    return BoundTable.of(item.newReference(alias == null ? item.name() : alias), null, item.name());
                }
            }
            if (outerScope
                    .context()
                    .catalog()
                    .find(outerScope.qualify(named.parts()))
                    .isEmpty()) {
                return wasTable(named) ? relation(named, alias) : outsideCatalog(named, alias);
            }
            if (outerScope.viewStack().isEmpty() && couldBePath(first)) {
                outerScope.analysis().tableNames().add(first.lowerCase());
            }
        }
        return relation(named, alias);
    }

    /**
     * Whether the name was a table when its view was created, or when its prepared statement last ran. Such a name must
     * not resolve to a file after the table is dropped.
     */
    private boolean wasTable(FromItem.Named named) {
        return outerScope.viewStack().isEmpty()
                ? outerScope
                        .analysis()
                        .tableNames()
                        .contains(named.parts().get(0).lowerCase())
                : outerScope.viewStack().get(0).references(outerScope.qualify(named.parts()));
    }

    private static boolean couldBePath(Name name) {
        return name.text().contains(".") || name.text().contains("/");
    }

    /** Resolves a name that is not in the catalog: MySQL's DUAL, a path in double quotes, or an error. */
    private BoundTable outsideCatalog(FromItem.Named named, @Nullable String alias) {
        Name name = named.parts().get(0);
        if (name.matches("dual")) {
            return BoundTable.ONE_ROW;
        }
        if (couldBePath(name)) {
            return file(name.text(), name.position(), alias);
        }
        String nearItem = NearNames.suggestion(
                name.text(), outerScope.ctes().stream().map(CteBinding::name).toList());
        if (!nearItem.isEmpty()) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_TABLE, "There is no table \"" + name.text() + "\"" + nearItem, name.position());
        }
        return relation(named, alias);
    }

    private BoundTable relation(FromItem.Named named, @Nullable String alias) {
        Relation relation = outerScope.relation(named.parts());
        QualifiedName name = relation.name();
        return relation.accept(new Relation.Visitor<>() {
            @Override
            public BoundTable visitTable(Table table) {
                return table(table, named, alias);
            }

            @Override
            public BoundTable visitView(View view) {
                recordViewDependency(name, view.fields());
                return BoundTable.of(view(view, named.position()), name.schema(), name.name());
            }

            @Override
            public BoundTable visitMacro(Macro macro) {
                throw BindErrors.invalid("A macro is called with its arguments in parentheses", named.position());
            }

            @Override
            public BoundTable visitSequence(Sequence sequence) {
                throw BindErrors.invalid("\"" + name + "\" is a sequence, not a table; call nextval", named.position());
            }

            @Override
            public BoundTable visitAttachedTable(AttachedTable table) {
                TableSource source = BindErrors.at(named.position(), table.source());
                recordViewDependency(name, source.fields());
                return scan(source, name.schema(), name.name(), alias);
            }
        });
    }

    private void recordViewDependency(QualifiedName name, List<Field> fields) {
        if (outerScope.definesView()) {
            outerScope.analysis().viewDependencies().add(View.ReferencedTable.of(name, fields));
        }
    }

    private BoundTable table(Table table, FromItem.Named named, @Nullable String alias) {
        recordViewDependency(table.name(), table.fields());
        BoundTable rows = scan(
                sourceOf(table, table.source(), named),
                table.name().schema(),
                table.name().name(),
                alias);
        if (outerScope.viewStack().isEmpty()) {
            return rows;
        }
        int visible = outerScope.viewStack().get(0).visibleColumns(table);
        return new BoundTable(
                rows.plan(),
                new Scope(Lists.concat(
                        rows.scope().entries().subList(0, visible),
                        Lists.filter(rows.scope().entries(), Scope.Entry::implicit))));
    }

    /** Scans the target of an UPDATE or DELETE. The scope includes the row address as a hidden column. */
    private BoundTable target(FromItem.Target target) {
        Table table = outerScope.table(target.table().parts(), "a change");
        BoundTable rows = scan(
                sourceOf(table, table.addressedSource(), target.table()),
                table.name().schema(),
                target.alias().text(),
                null);
        List<Scope.Entry> entries =
                new ArrayList<>(rows.scope().entries().subList(0, table.fields().size()));
        entries.add(new Scope.Entry(
                null, null, Table.ADDRESS.name(), rows.plan().columns().get(entries.size()), true));
        entries.addAll(Lists.filter(rows.scope().entries(), Scope.Entry::implicit));
        return new BoundTable(rows.plan(), new Scope(entries));
    }

    private TableSource sourceOf(Table table, TableSource source, FromItem.Named named) {
        outerScope.analysis().tablesRead().add(table);
        boolean isNumbered = named.hasRowId()
                && table.fields().stream()
                        .noneMatch(field -> field.name().equalsIgnoreCase(NumberedSource.ROW_ID.name()));
        if (named.partitions().isEmpty()) {
            return isNumbered ? new NumberedSource(source, NumberedSource.ROW_ID) : source;
        }
        Set<Integer> ids = TableElementResolver.partitionIds(table, named.partitions());
        PartitionedSource whole = (PartitionedSource) source;
        return whole.only(whole.tablets().keepingPartitions(ids::contains));
    }

    private BoundQuery view(View view, Position position) {
        if (outerScope.viewStack().stream()
                .anyMatch(open -> open.temporary() == view.temporary()
                        && open.name().toString().equalsIgnoreCase(view.name().toString()))) {
            throw BindErrors.invalid("View \"" + view.name() + "\" cannot read itself", position);
        }
        outerScope.context().stack().add(view.sql().length());
        try {
            return new QueryBinder(outerScope.inView(view))
                    .bind(ViewQueries.of(view))
                    .withDistinctNames();
        } catch (TenonException error) {
            // The error's own position is in the view's text, which the user does not see.
            String message = "In view \"" + view.name() + "\""
                    + (view.allowedFolders() == null ? "" : ", which is held to the allowed_folders of its maker")
                    + ": " + error.getMessage();
            throw new TenonException(error.code(), message, error).at(position);
        }
    }

    private BoundTable file(String path, Position position, @Nullable String alias) {
        BindContext context = outerScope.context();
        TableSource source = BindErrors.at(position, () -> context.openFile(path));
        return scan(source, null, stem(path), alias);
    }

    /** The default alias of a file is its name up to the first dot: {@code orders} for {@code data/orders.csv.gz}. */
    private static String stem(String path) {
        String stem = path;
        for (String segment : path.replace('\\', '/').split("/", -1)) {
            String name = segment.split("\\.", 2)[0];
            stem = name.isEmpty() || name.contains("*") ? stem : name;
        }
        return stem;
    }

    private BoundTable scan(TableSource source, @Nullable String schema, String table, @Nullable String alias) {
        outerScope.analysis().warnings().addAll(source.detection().warnings());
        BoundQuery rows = BoundQuery.scanning(source, alias == null ? table : alias, outerScope.columns());
        List<Scope.Entry> entries = new ArrayList<>(
                BoundTable.of(rows.withDistinctNames(), schema, table).scope().entries());
        List<Field> fields = source.fields();
        for (int field = 0; field < entries.size(); field++) {
            if (fields.get(field).isSubfield() || (source instanceof NumberedSource && field == entries.size() - 1)) {
                entries.set(field, entries.get(field).asImplicit());
            }
        }
        if (fields.stream().anyMatch(Field::isSubfield) && !hasDistinctPaths("", fields, new HashSet<>())) {
            // A name such as s.a could then be the wrong subfield, so each field is taken from its struct.
            entries.removeIf(entry -> entry.implicit() && entry.name().contains("."));
        }
        return new BoundTable(rows.plan(), new Scope(List.copyOf(entries)));
    }

    /** Whether no two columns or fields are spelled alike, as a field {@code a} of {@code s} and a column {@code "s.a"} are. */
    private static boolean hasDistinctPaths(String prefix, List<Field> fields, Set<String> seen) {
        return fields.stream().filter(field -> !field.isSubfield()).allMatch(field -> {
            String path = prefix + field.name().toLowerCase(Locale.ROOT);
            return seen.add(path)
                    && (!field.type().isStruct()
                            || hasDistinctPaths(path + ".", field.type().fields(), seen));
        });
    }

    /** Binds an item without applying its alias, which only labels the scan in plans. */
    private final class ItemBinder implements FromItem.Visitor<BoundTable> {
        private final @Nullable String alias;

        ItemBinder(@Nullable String alias) {
            this.alias = alias;
        }

        @Override
        public BoundTable visitNamed(FromItem.Named named) {
            return named(named, alias);
        }

        @Override
        public BoundTable visitTarget(FromItem.Target target) {
            return target(target);
        }

        @Override
        public BoundTable visitFile(FromItem.File file) {
            return file(file.path(), file.position(), alias);
        }

        @Override
        public BoundTable visitParameter(FromItem.Parameter item) {
            return outerScope.context().valueOf(item.parameter()) instanceof ParameterValue.Rows rows
                    ? scan(rows.source(), null, rows.source().name(), alias)
                    : file(new OptionBinder(outerScope).text(item.parameter()), item.position(), alias);
        }

        @Override
        public BoundTable visitTableFunction(FromItem.TableFunction function) {
            String name = function.name().lowerCase();
            return new TableFunctionBinder(
                            outerScope.withInnermost(leftScopes), function, source -> scan(source, null, name, alias))
                    .bind();
        }

        @Override
        public BoundTable visitSampled(FromItem.Sampled sampled) {
            return new SampleBinder(sampled, outerScope.columns()).bind(bind(sampled.item()));
        }

        @Override
        public BoundTable visitPivot(FromItem.Pivot pivot) {
            return new PivotBinder(outerScope(), bind(pivot.item())).bind(pivot);
        }

        @Override
        public BoundTable visitUnpivot(FromItem.Unpivot unpivot) {
            return new UnpivotBinder(outerScope(), bind(unpivot.item())).bind(unpivot);
        }

        @Override
        public BoundTable visitSummary(FromItem.Summary summary) {
            return new SummaryBinder(outerScope(), bind(summary.item())).bind();
        }

        @Override
        public BoundTable visitDerived(FromItem.Derived derived) {
            OuterScope visible = derived.lateral() ? outerScope.withInnermost(leftScopes) : outerScope();
            return BoundTable.of(new QueryBinder(visible).bind(derived.query()).withDistinctNames(), null, null);
        }

        @Override
        public BoundTable visitAliased(FromItem.Aliased aliased) {
            return bind(aliased);
        }

        @Override
        public BoundTable visitJoin(FromItem.Join join) {
            return new JoinBinder(FromBinder.this, join).bind();
        }
    }
}
