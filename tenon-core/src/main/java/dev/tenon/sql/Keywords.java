package dev.tenon.sql;

import dev.tenon.sql.generated.TenonSqlParser;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.antlr.v4.runtime.atn.ATN;

/** The grammar's keywords, taken from the generated parser's vocabulary. */
final class Keywords {
    private static final Map<String, Integer> TOKEN_TYPES = tokenTypes();

    private Keywords() {}

    static Set<String> all() {
        return TOKEN_TYPES.keySet();
    }

    static int tokenType(String keyword) {
        return Objects.requireNonNull(TOKEN_TYPES.get(keyword));
    }

    static boolean isReserved(int tokenType) {
        ATN grammar = TenonSqlParser._ATN;
        return grammar.nextTokens(grammar.ruleToStartState[TenonSqlParser.RULE_reservedWord])
                .contains(tokenType);
    }

    private static Map<String, Integer> tokenTypes() {
        Map<String, Integer> types = new TreeMap<>();
        for (int type = 1; type <= TenonSqlParser.VOCABULARY.getMaxTokenType(); type++) {
            String literal = TenonSqlParser.VOCABULARY.getLiteralName(type);
            if (literal != null && Character.isLetter(literal.charAt(1))) {
                types.put(literal.replace("'", ""), type);
            }
        }
        return Collections.unmodifiableMap(types);
    }
}
