package dev.tenon.sql;

import dev.tenon.error.Position;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.Argument;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.FromItem.JoinType;
import dev.tenon.sql.tree.Hint;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.SqlExpression;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds a {@link FromItem} from the parse tree of one FROM clause. */
final class FromAstBuilder extends AstBuilder<FromItem> {
    /** The keywords of a join operator that do not affect its {@link JoinType}. */
    private static final Set<String> NOT_PART_OF_TYPE = Set.of("NATURAL", "ASOF", "OUTER", "JOIN");

    private final QueryAstBuilder queries;
    /** {@code SELECT STRAIGHT_JOIN}: every join of the clause keeps its written order. */
    private final boolean allStraight;

    /** The joins so far. Each may add a level to the tree, however they are parenthesized. */
    private int joins;

    /** A join whose left input is built and whose condition, which ends its right input, is still to come. */
    private record OpenJoin(FromItem left, TenonSqlParser.JoinToContext step) {}

    FromAstBuilder(QueryAstBuilder queries, boolean allStraight) {
        this.queries = queries;
        this.allStraight = allStraight;
    }

    @Override
    public FromItem visitFrom(TenonSqlParser.FromContext context) {
        return visit(context.joinedTables());
    }

    @Override
    public FromItem visitJoinedTables(TenonSqlParser.JoinedTablesContext context) {
        List<TenonSqlParser.JoinedTableContext> tables = context.joinedTable();
        FromItem item = visit(tables.get(0));
        for (TenonSqlParser.JoinedTableContext table : tables.subList(1, tables.size())) {
            countJoin(table.getStart());
            Token comma = queries.tokenBefore(table);
            item = queries.spans()
                    .put(FromItem.Join.cross(item, visit(table), allStraight, Tokens.position(table)), comma, comma);
        }
        return item;
    }

    @Override
    public FromItem visitJoinedTable(TenonSqlParser.JoinedTableContext context) {
        Set<TenonSqlParser.JoinStepContext> conditional = joinsWithCondition(context.joinStep());
        Deque<OpenJoin> open = new ArrayDeque<>();
        FromItem item = visit(context.tablePrimary());
        for (TenonSqlParser.JoinStepContext step : context.joinStep()) {
            if (step instanceof TenonSqlParser.PivotContext pivot) {
                item = aliased(new PivotAstBuilder(queries).pivot(item, pivot), pivot.tableAlias());
            } else if (step instanceof TenonSqlParser.UnpivotContext unpivot) {
                item = aliased(new PivotAstBuilder(queries).unpivot(item, unpivot), unpivot.tableAlias());
            } else if (!(step instanceof TenonSqlParser.JoinToContext next)) {
                item = join(open.pop(), item, step.accept(new ConditionBuilder()));
            } else if (conditional.contains(next)) {
                open.push(new OpenJoin(item, next));
                item = visit(next.tablePrimary());
            } else {
                FromItem.Condition natural = next.joinOperator().natural == null ? null : new FromItem.Natural();
                item = join(new OpenJoin(item, next), visit(next.tablePrimary()), natural);
            }
        }
        return item;
    }

    /**
     * Pairs each ON or USING with the nearest preceding join that takes a condition and has none yet. As in MySQL and
     * Hive, a CROSS JOIN can take one too, but only if no other join is unpaired.
     */
    private static Set<TenonSqlParser.JoinStepContext> joinsWithCondition(List<TenonSqlParser.JoinStepContext> steps) {
        Set<TenonSqlParser.JoinStepContext> paired = new HashSet<>();
        Deque<TenonSqlParser.JoinStepContext> unpaired = new ArrayDeque<>();
        TenonSqlParser.JoinStepContext previous = null;
        for (TenonSqlParser.JoinStepContext step : steps) {
            if (step instanceof TenonSqlParser.JoinToContext next) {
                if (next.joinOperator().cross == null
                        && next.joinOperator().natural == null
                        && next.joinOperator().positional == null) {
                    unpaired.push(next);
                }
            } else if (step instanceof TenonSqlParser.PivotContext || step instanceof TenonSqlParser.UnpivotContext) {
                continue;
            } else if (!unpaired.isEmpty()) {
                paired.add(unpaired.pop());
            } else if (previous instanceof TenonSqlParser.JoinToContext join && join.joinOperator().cross != null) {
                paired.add(join);
            } else {
                throw Tokens.syntaxError(
                        "Syntax error at \"" + step.getStart().getText() + "\"; no JOIN before it takes a condition",
                        Tokens.position(step));
            }
            previous = step;
        }
        return paired;
    }

    private FromItem join(OpenJoin open, FromItem right, FromItem.@Nullable Condition condition) {
        TenonSqlParser.JoinOperatorContext operator = open.step().joinOperator();
        countJoin(operator.getStart());
        JoinType type = typeOf(operator);
        if (condition == null && type != JoinType.POSITIONAL && (type != JoinType.INNER || operator.asOf != null)) {
            throw Tokens.syntaxError(Tokens.text(operator) + " needs ON or USING", Tokens.position(operator));
        }
        boolean straight = allStraight || operator.straight != null;
        Name word = open.step().distribution == null ? null : Tokens.name(open.step().distribution);
        Hint distribution = word == null
                ? null
                : new Hint("[" + word.text() + "]", word.text().toUpperCase(Locale.ROOT), List.of(), word.position());
        if (distribution != null) {
            queries.spans()
                    .put(
                            distribution,
                            queries.tokenBefore(open.step().distribution),
                            queries.tokenAfter(open.step().distribution));
        }
        return queries.spans()
                .put(
                        new FromItem.Join(
                                type,
                                operator.asOf != null,
                                open.left(),
                                right,
                                condition,
                                straight,
                                distribution,
                                Tokens.position(operator)),
                        operator);
    }

    private void countJoin(Token token) {
        DepthLimit.checkJoins(++joins, token);
        queries.depthLimit().checkChain(joins, token);
    }

    private static JoinType typeOf(TenonSqlParser.JoinOperatorContext operator) {
        String words = Tokens.keywords(operator).stream()
                .filter(word -> !NOT_PART_OF_TYPE.contains(word))
                .collect(Collectors.joining(" "));
        return switch (words) {
            case "", "INNER", "CROSS", "STRAIGHT_JOIN" -> JoinType.INNER;
            case "LEFT" -> JoinType.LEFT;
            case "RIGHT" -> JoinType.RIGHT;
            case "FULL" -> JoinType.FULL;
            case "SEMI", "LEFT SEMI" -> JoinType.LEFT_SEMI;
            case "ANTI", "LEFT ANTI" -> JoinType.LEFT_ANTI;
            case "RIGHT SEMI" -> JoinType.RIGHT_SEMI;
            case "RIGHT ANTI" -> JoinType.RIGHT_ANTI;
            case "POSITIONAL" -> JoinType.POSITIONAL;
            default -> throw unhandled(operator);
        };
    }

    @Override
    public FromItem visitDerivedTable(TenonSqlParser.DerivedTableContext context) {
        Query query = queries.build(context.query());
        return sampled(
                aliased(
                        new FromItem.Derived(query, context.lateral != null, Tokens.position(context)),
                        context.tableAlias()),
                context.sample());
    }

    @Override
    public FromItem visitValuesTable(TenonSqlParser.ValuesTableContext context) {
        Position position = Tokens.position(context);
        return aliased(
                new FromItem.Derived(new Query(queries.values(context.valuesRow(), position)), false, position),
                context.tableAlias());
    }

    @Override
    public FromItem visitNestedTable(TenonSqlParser.NestedTableContext context) {
        return aliased(visit(context.joinedTables()), context.tableAlias());
    }

    @Override
    public FromItem visitSourceTable(TenonSqlParser.SourceTableContext context) {
        FromItem source = queries.spans().put(visit(context.source()), context.source());
        if (context.partitionNames() != null) {
            if (!(source instanceof FromItem.Named named)) {
                throw Tokens.syntaxError(
                        "Only a table has partitions with names; filter a folder by its columns",
                        Tokens.position(context.partitionNames()));
            }
            source = new FromItem.Named(named.parts(), Tokens.partitions(context.partitionNames()), named.hasRowId());
        }
        if (context.ordinality != null) {
            if (!(source instanceof FromItem.TableFunction function)) {
                throw Tokens.syntaxError(
                        "Only a table function takes WITH ORDINALITY", Tokens.position(context.ordinality));
            }
            source = queries.spans()
                    .put(new FromItem.TableFunction(function.parts(), function.arguments(), true), context.source());
        }
        return sampled(aliased(source, context.tableAlias()), context.sample());
    }

    /** A size with no unit is a number of rows, unless the method is one that takes a percentage. */
    static FromItem sampled(FromItem item, TenonSqlParser.@Nullable SampleContext sample) {
        if (sample == null) {
            return item;
        }
        Position position = Tokens.position(sample);
        String method =
                sample.method == null ? "reservoir" : Tokens.name(sample.method).lowerCase();
        if (!List.of("reservoir", "bernoulli", "system").contains(method)) {
            throw Tokens.syntaxError("A sample's method is BERNOULLI, SYSTEM or RESERVOIR", position);
        }
        TenonSqlParser.SampleSizeContext size = sample.sampleSize();
        Token seed = sample.repeatable() == null
                ? sample.seed
                : sample.repeatable().NUMBER().getSymbol();
        return new FromItem.Sampled(
                item,
                number(size.getStart()),
                size.percent != null || (size.getChildCount() == 1 && !method.equals("reservoir")),
                seed == null ? null : number(seed).longValue(),
                position);
    }

    private static BigDecimal number(Token token) {
        if (!token.getText().matches("[\\d_]{0,24}(\\.\\d*)?")) {
            throw Tokens.syntaxError("A sample takes plain numbers", Tokens.position(token));
        }
        return new BigDecimal(token.getText().replace("_", ""));
    }

    private static FromItem aliased(FromItem item, TenonSqlParser.@Nullable TableAliasContext alias) {
        return alias == null
                ? item
                : new FromItem.Aliased(item, Tokens.name(alias.alias()), Tokens.names(alias.columnNames()));
    }

    @Override
    public FromItem visitFileSource(TenonSqlParser.FileSourceContext context) {
        return queries.expressions().literalOrParameter(context.getStart()) instanceof SqlExpression.Parameter parameter
                ? new FromItem.Parameter(parameter)
                : new FromItem.File(Tokens.unquoted(context.getStart()), Tokens.position(context));
    }

    @Override
    public FromItem visitFunctionSource(TenonSqlParser.FunctionSourceContext context) {
        List<Argument> arguments = context.argument().stream()
                .map(argument -> new Argument(
                        argument.name() == null ? null : Tokens.name(argument.name()),
                        queries.expressions().visit(argument.expression())))
                .toList();
        return new FromItem.TableFunction(Tokens.parts(context.qualifiedName()), arguments, false);
    }

    @Override
    public FromItem visitNamedSource(TenonSqlParser.NamedSourceContext context) {
        return new FromItem.Named(Tokens.parts(context.qualifiedName()), List.of(), queries.mentionsRowId());
    }

    /** Builds the join steps that are conditions. */
    final class ConditionBuilder extends AstBuilder<FromItem.Condition> {
        @Override
        public FromItem.Condition visitJoinOn(TenonSqlParser.JoinOnContext context) {
            return new FromItem.On(queries.expressions().visit(context.expression()));
        }

        @Override
        public FromItem.Condition visitJoinUsing(TenonSqlParser.JoinUsingContext context) {
            return new FromItem.Using(Tokens.names(context.columnNames()));
        }
    }
}
