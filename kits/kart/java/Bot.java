import java.util.Comparator;
import java.util.List;
import java.util.Scanner;

/** A small Open Kart bot: fetch a shell, chase the nearest kart, and fire when it is close. */
public final class Bot {
    static final double FIRE_RANGE =
            Json.parse(System.getenv().getOrDefault("SCRIM_PARAMS", "{}")).get("fire_range").number(20);

    /** A kart or an item box. */
    record Thing(int id, double x, double y, int shells, double invulnerable) {
        static Thing of(Json json) {
            return new Thing((int) json.get("id").number(0), json.get("xPos").number(0), json.get("yPos").number(0),
                    (int) json.get("shells").number(0), json.get("invulnerableTimeLeft").number(0));
        }

        static List<Thing> allOf(Json list) {
            return list.items().stream().map(Thing::of).toList();
        }

        double distance(Thing other) {
            return Math.hypot(x - other.x, y - other.y);
        }
    }

    static String decide(Thing me, List<Thing> enemies, List<Thing> boxes) {
        List<Thing> prey = enemies.stream().filter(enemy -> enemy.invulnerable() == 0).toList();
        boolean hunting = me.shells() > 0 && !prey.isEmpty();
        Thing goal = (hunting ? prey : boxes).stream().min(Comparator.comparingDouble(me::distance)).orElse(me);
        if ("1".equals(System.getenv("SCRIM_DRAW"))) {
            System.err.println("[DRAW] {\"layer\":\"goal\",\"kind\":\"line\",\"points\":[[%s,%s],[%s,%s]]}"
                    .formatted(me.x(), me.y(), goal.x(), goal.y()));
        }
        String shot = hunting && me.distance(goal) < FIRE_RANGE ? ",\"fireAt\":" + goal.id() : "";
        return "{\"order\":{\"moveX\":" + goal.x() + ",\"moveY\":" + goal.y() + shot + "}}";
    }

    public static void main(String[] arguments) {
        for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
            Json state = Json.parse(lines.nextLine());
            if (state.get("inGame").isTrue()) {
                System.out.println(decide(Thing.of(state.get("yourKart")),
                        Thing.allOf(state.get("enemyKarts")), Thing.allOf(state.get("itemBoxes"))));
            }
        }
    }
}
