package dev.tenon.sql;

import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.SourceSpans;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/**
 * The value of a {@code ?} as SQL text, for statements that re-parse their query, such as ADVISE.
 *
 * @param items one value, or the values of a collection; each is valid as an operand
 */
public record ParameterText(List<String> items, boolean isCollection) {
    /** Replaces each {@code ?} by its value, in the form that its position in the grammar needs. */
    static String substitute(String sql, List<Token> tokens, List<ParameterText> values) {
        Map<Token, ParserRuleContext> rules = enclosingRules(StrictParser.parse(tokens));
        List<Token> parameters = List.copyOf(rules.keySet());
        List<Token> empty = IntStream.range(0, parameters.size())
                .filter(index -> values.get(index).items().isEmpty())
                .mapToObj(parameters::get)
                .toList();
        SourceSpans spans = new SourceSpans(sql);
        TextEdits edits = new TextEdits(sql);
        for (int index = 0; index < parameters.size(); index++) {
            Token parameter = parameters.get(index);
            ParserRuleContext rule = Objects.requireNonNull(rules.get(parameter));
            while (rule.getParent().getChildCount() == 1 && !needsSpecialForm(rule)) {
                rule = rule.getParent();
            }
            String text = values.get(index).textIn(rule);
            Token first = parameter;
            Token last = parameter;
            if (text.isEmpty()) {
                // An empty collection also removes a comma: the preceding one, unless all earlier items are empty too.
                int before = parameter.getTokenIndex() - 1;
                while (tokens.get(before).getType() == TenonSqlLexer.COMMA && empty.contains(tokens.get(before - 1))) {
                    before -= 2;
                }
                Token next = tokens.get(parameter.getTokenIndex() + 1);
                if (tokens.get(before).getType() == TenonSqlLexer.COMMA) {
                    first = tokens.get(parameter.getTokenIndex() - 1);
                } else if (next.getType() == TenonSqlLexer.COMMA) {
                    last = next;
                } else if (next.getType() == TenonSqlLexer.CLOSE) {
                    text = "SELECT NULL WHERE false";
                }
            }
            edits.replace(spans.between(first, last), text);
        }
        return edits.apply();
    }

    private String textIn(ParserRuleContext rule) {
        String text = String.join(", ", items);
        ParserRuleContext parent = rule.getParent();
        if (isCollection) {
            return rule instanceof TenonSqlParser.ArgumentContext || parent instanceof TenonSqlParser.ArgumentContext
                    ? "[" + text + "]"
                    : text;
        } else if (rule instanceof TenonSqlParser.IntervalAmountContext) {
            return "(" + text + ")";
        }
        // In GROUP BY and ORDER BY, a bare integer would be read as a column ordinal.
        boolean isKey = rule instanceof TenonSqlParser.GroupingElementContext
                || rule instanceof TenonSqlParser.SortItemContext
                || parent instanceof TenonSqlParser.SortItemContext;
        return isKey && text.matches("\\d+") ? "CAST(" + text + " AS INTEGER)" : text;
    }

    private static boolean needsSpecialForm(ParserRuleContext context) {
        return context instanceof TenonSqlParser.ArgumentContext
                || context instanceof TenonSqlParser.GroupingElementContext
                || context instanceof TenonSqlParser.SortItemContext
                || context instanceof TenonSqlParser.IntervalAmountContext;
    }

    /** The grammar rule that contains each {@code ?}, in text order. */
    private static Map<Token, ParserRuleContext> enclosingRules(ParserRuleContext statement) {
        Map<Token, ParserRuleContext> rules = new TreeMap<>(Comparator.comparingInt(Token::getStartIndex));
        Deque<ParserRuleContext> pending = new ArrayDeque<>(List.of(statement));
        while (!pending.isEmpty()) {
            ParserRuleContext context = pending.pop();
            for (TerminalNode parameter : context.getTokens(TenonSqlLexer.PARAMETER)) {
                rules.put(parameter.getSymbol(), context);
            }
            pending.addAll(context.getRuleContexts(ParserRuleContext.class));
        }
        return rules;
    }
}
