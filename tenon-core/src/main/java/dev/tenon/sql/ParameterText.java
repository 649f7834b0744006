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
 * The value of a {@code ?} as SQL.
 *
 * @param items one value, or those of a collection; each can stand as an operand
 */
public record ParameterText(List<String> items, boolean isCollection) {
    /** Writes each value in the form that its place in the grammar needs. */
    static String fill(String sql, List<Token> tokens, List<ParameterText> values) {
        Map<Token, ParserRuleContext> places = places(StrictParser.parse(tokens));
        List<Token> marks = List.copyOf(places.keySet());
        List<Token> empty = IntStream.range(0, marks.size())
                .filter(index -> values.get(index).items().isEmpty())
                .mapToObj(marks::get)
                .toList();
        SourceSpans spans = new SourceSpans(sql);
        TextEdits edits = new TextEdits(sql);
        for (int index = 0; index < marks.size(); index++) {
            Token mark = marks.get(index);
            ParserRuleContext place = Objects.requireNonNull(places.get(mark));
            while (place.getParent().getChildCount() == 1 && !isPlace(place)) {
                place = place.getParent();
            }
            String text = values.get(index).textAt(place);
            Token first = mark;
            Token last = mark;
            if (text.isEmpty()) {
                // An empty collection takes a comma with it: the one before it, unless all before it are empty too.
                int before = mark.getTokenIndex() - 1;
                while (tokens.get(before).getType() == TenonSqlLexer.COMMA && empty.contains(tokens.get(before - 1))) {
                    before -= 2;
                }
                Token next = tokens.get(mark.getTokenIndex() + 1);
                if (tokens.get(before).getType() == TenonSqlLexer.COMMA) {
                    first = tokens.get(mark.getTokenIndex() - 1);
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

    private String textAt(ParserRuleContext place) {
        String text = String.join(", ", items);
        ParserRuleContext parent = place.getParent();
        if (isCollection) {
            return place instanceof TenonSqlParser.ArgumentContext || parent instanceof TenonSqlParser.ArgumentContext
                    ? "[" + text + "]"
                    : text;
        } else if (place instanceof TenonSqlParser.IntervalAmountContext) {
            return "(" + text + ")";
        }
        // A bare number would be the position of a column.
        boolean isKey = place instanceof TenonSqlParser.GroupingElementContext
                || place instanceof TenonSqlParser.SortItemContext
                || parent instanceof TenonSqlParser.SortItemContext;
        return isKey && text.matches("\\d+") ? "CAST(" + text + " AS INTEGER)" : text;
    }

    private static boolean isPlace(ParserRuleContext context) {
        return context instanceof TenonSqlParser.ArgumentContext
                || context instanceof TenonSqlParser.GroupingElementContext
                || context instanceof TenonSqlParser.SortItemContext
                || context instanceof TenonSqlParser.IntervalAmountContext;
    }

    /** The rule that holds each {@code ?}, in the order of the text. */
    private static Map<Token, ParserRuleContext> places(ParserRuleContext statement) {
        Map<Token, ParserRuleContext> places = new TreeMap<>(Comparator.comparingInt(Token::getStartIndex));
        Deque<ParserRuleContext> pending = new ArrayDeque<>(List.of(statement));
        while (!pending.isEmpty()) {
            ParserRuleContext context = pending.pop();
            for (TerminalNode mark : context.getTokens(TenonSqlLexer.PARAMETER)) {
                places.put(mark.getSymbol(), context);
            }
            pending.addAll(context.getRuleContexts(ParserRuleContext.class));
        }
        return places;
    }
}
