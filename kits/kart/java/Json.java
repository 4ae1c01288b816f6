import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Enough JSON to read the state without a library. It trusts its input, and leaves strings as they are written. */
record Json(String token, List<Json> items, Map<String, Json> fields) {
    private static final Pattern TOKEN = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[\\[\\]{}]|[^\\s,:\\[\\]{}]+");
    private static final Json NULL = new Json("null", List.of(), Map.of());

    static Json parse(String text) {
        Iterator<String> tokens = TOKEN.matcher(text).results().map(MatchResult::group).iterator();
        return read(tokens.next(), tokens);
    }

    private static Json read(String first, Iterator<String> rest) {
        Json value = new Json(first, new ArrayList<>(), new HashMap<>());
        if (first.equals("[")) {
            for (String next = rest.next(); !next.equals("]"); next = rest.next()) {
                value.items.add(read(next, rest));
            }
        } else if (first.equals("{")) {
            for (String name = rest.next(); !name.equals("}"); name = rest.next()) {
                value.fields.put(name.substring(1, name.length() - 1), read(rest.next(), rest));
            }
        }
        return value;
    }

    Json get(String name) {
        return fields.getOrDefault(name, NULL);
    }

    double number(double otherwise) {
        return token.equals("null") ? otherwise : Double.parseDouble(token);
    }

    boolean isTrue() {
        return token.equals("true");
    }
}
