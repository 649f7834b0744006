package dev.tenon.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.error.Position;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.SourceSpans;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATNState;
import org.antlr.v4.runtime.atn.RuleStopState;
import org.antlr.v4.runtime.atn.RuleTransition;
import org.antlr.v4.runtime.atn.Transition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fails when the grammar gains an alternative that no AST builder handles. */
class GrammarCoverageTest {
    /** The builder of each rule that has labelled alternatives, by the rule's context class. */
    private static final Map<Class<?>, Class<?>> BUILDERS = Map.ofEntries(
            Map.entry(TenonSqlParser.StatementContext.class, StatementAstBuilder.class),
            Map.entry(TenonSqlParser.TableClauseContext.class, DefinitionAstBuilder.class),
            Map.entry(TenonSqlParser.QueryPrimaryContext.class, QueryAstBuilder.class),
            Map.entry(TenonSqlParser.SelectItemContext.class, QueryAstBuilder.SelectItemBuilder.class),
            Map.entry(TenonSqlParser.GroupingElementContext.class, GroupingAstBuilder.class),
            Map.entry(TenonSqlParser.JoinStepContext.class, FromAstBuilder.ConditionBuilder.class),
            Map.entry(TenonSqlParser.TablePrimaryContext.class, FromAstBuilder.class),
            Map.entry(TenonSqlParser.SourceContext.class, FromAstBuilder.class),
            Map.entry(TenonSqlParser.PredicateContext.class, ExpressionAstBuilder.class),
            Map.entry(TenonSqlParser.CallArgumentContext.class, ExpressionAstBuilder.class),
            Map.entry(TenonSqlParser.ValueContext.class, ExpressionAstBuilder.class),
            Map.entry(TenonSqlParser.PrimaryContext.class, ExpressionAstBuilder.class));

    /** The alternatives that are read by the visit of their parent. */
    private static final Set<Class<?>> NOT_VISITED = Set.of(
            TenonSqlParser.JoinToContext.class,
            TenonSqlParser.PivotContext.class,
            TenonSqlParser.UnpivotContext.class,
            TenonSqlParser.StructTypeContext.class,
            TenonSqlParser.MapTypeContext.class,
            TenonSqlParser.ScalarTypeContext.class,
            TenonSqlParser.PlainArgumentContext.class,
            TenonSqlParser.PlainValueContext.class,
            TenonSqlParser.PlainPrimaryContext.class);

    /** The text that stands for a subrule or a token class when the forms of a rule are listed. */
    private static final Map<String, String> SAMPLES = Map.of(
            "name", "json",
            "qualifiedName", "a",
            "value", "1",
            "expression", "1",
            "quotedText", "'x'",
            "tableKey", "PRIMARY KEY (a)",
            "columnDefinition", "b INT",
            "NUMBER", "1",
            "STRING", "'1'");

    @Test
    void everyLabelledAlternativeHasAVisitMethod() {
        List<Class<?>> alternatives = Stream.of(TenonSqlParser.class.getClasses())
                .filter(ParserRuleContext.class::isAssignableFrom)
                .filter(context -> context.getSuperclass() != ParserRuleContext.class)
                .toList();

        assertThat(alternatives.stream().filter(context -> !isVisited(context)))
                .containsExactlyInAnyOrderElementsOf(NOT_VISITED);
    }

    @Test
    void anAlternativeWithoutAVisitMethodIsAnError() {
        List<Token> tokens = Tokens.of("SELECT 1", new Position(1, 1));
        FromAstBuilder wrongBuilder = new FromAstBuilder(new QueryAstBuilder(tokens, SourceSpans.DISABLED), false);

        assertThatThrownBy(() -> wrongBuilder.visit(StrictParser.parse(tokens)))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("QueryStatementContext");
    }

    /** The builders tell the forms of these rules apart by their keywords, and throw on a form that they do not know. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "comparisonOperator | SELECT 1 %s 2",
                "joinOperator       | FROM a %s b ON true",
                "unionOperator      | SELECT 1 %s SELECT 2",
                "frameBound         | SELECT f() OVER (ROWS %s)",
                "frameExclusion     | SELECT f() OVER (ROWS CURRENT ROW %s)",
                "explainOption      | EXPLAIN %s SELECT 1",
                "tableElement       | CREATE TABLE t (a INT, %s)",
                "columnOption       | CREATE TABLE t (a INT %s)",
                "intervalAmount     | SELECT INTERVAL %s DAY"
            })
    void everyFormOfAKeywordRuleIsBuilt(String rule, String statement) {
        int index = List.of(TenonSqlParser.ruleNames).indexOf(rule);
        List<String> forms = formsFrom(TenonSqlParser._ATN.ruleToStartState[index]);

        assertThat(forms).hasSizeGreaterThan(1);
        for (String form : forms) {
            String sql = completed(statement.formatted(form));
            assertThatCode(() -> SqlParser.parse(sql)).as(sql).doesNotThrowAnyException();
        }
    }

    /** Adjusts the forms that the grammar accepts more widely than the builders: NATURAL and POSITIONAL take no ON, and only UNION takes BY NAME. */
    private static String completed(String sql) {
        return sql.contains("NATURAL") || sql.contains("POSITIONAL")
                ? sql.replace("ON true", "")
                : sql.replace("BY json", sql.contains("UNION") ? "BY NAME" : "");
    }

    private static boolean isVisited(Class<?> alternative) {
        Class<?> builder = BUILDERS.get(alternative.getSuperclass());
        return builder != null
                && Stream.of(builder.getMethods())
                        .filter(method -> AstBuilder.class.isAssignableFrom(method.getDeclaringClass()))
                        .map(Method::getParameterTypes)
                        .anyMatch(parameters -> List.of(parameters).contains(alternative));
    }

    /** The text of every path from this state to the end of its rule, which must have no loop. */
    private static List<String> formsFrom(ATNState state) {
        if (state instanceof RuleStopState) {
            return List.of("");
        }
        List<String> forms = new ArrayList<>();
        for (Transition transition : state.getTransitions()) {
            ATNState next = transition instanceof RuleTransition call ? call.followState : transition.target;
            for (String rest : formsFrom(next)) {
                textsOf(transition).forEach(text -> forms.add((text + " " + rest).strip()));
            }
        }
        return forms;
    }

    private static List<String> textsOf(Transition transition) {
        if (transition instanceof RuleTransition call) {
            return List.of(sample(TenonSqlParser.ruleNames[call.ruleIndex]));
        }
        return transition.isEpsilon()
                ? List.of("")
                : transition.label().toList().stream()
                        .map(TenonSqlParser.VOCABULARY::getDisplayName)
                        .map(token -> token.startsWith("'") ? token.replace("'", "") : sample(token))
                        .toList();
    }

    private static String sample(String symbol) {
        assertThat(SAMPLES).containsKey(symbol);
        return SAMPLES.get(symbol);
    }
}
