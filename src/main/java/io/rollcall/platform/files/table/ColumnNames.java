package io.rollcall.platform.files.table;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The names that columns usually have, best first, and how names are compared. */
public final class ColumnNames {
    /** From the surest to the weakest. Nothing in their names tells two columns of one rank apart. */
    public static final List<List<String>> USER_RANKS = List.of(
            words("userid user uid distinctid 用户id"),
            words("""
                    customerid customer memberid member playerid player accountid visitorid visitor personid \
                    subscriberid useruuid"""),
            words("userpseudoid"),
            words("username 用户 用户名"),
            words("clientid"),
            words("account login"),
            words("email"),
            words("deviceid"),
            words("anonymousid"),
            words("loginname loginid useremail"));

    public static final List<String> USER =
            USER_RANKS.stream().flatMap(List::stream).toList();
    /** These are just as often the row's own key. */
    public static final List<String> ROW_OR_USER = words("uuid id");
    /** An access log has both, and only its owner knows which of them to count. */
    public static final List<String> ADDRESS_OR_LOGIN = words("""
            cip remoteaddr remoteip clientip clientaddr clienthost ip ipaddress csusername remoteuser clientusername \
            authuser""");

    public static final List<String> TIME = words("""
            timestamp time eventtime eventtimestamp datetime eventdatetime ts occurredat eventdate date day \
            activitydate activedate logintime logindate visitdate orderdate invoicedate purchasedate \
            transactiondate createdat created dt timeiso8601 timelocal startutc""");
    /** Beside a user's column, these hold a visitor's id. */
    public static final List<String> ANONYMOUS = words("anonymousid userpseudoid domainuserid");

    public static final List<String> EVENT = words("event eventname eventtype");

    private static final Pattern NOT_ALPHANUMERIC = Pattern.compile("[^\\p{L}\\p{N}]+");

    private ColumnNames() {}

    /** {@code User ID}, {@code user_id} and {@code userId} are all {@code userid}. */
    public static String plain(String name) {
        return NOT_ALPHANUMERIC.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    /** The columns that have one of these names, best first. {@code properties.time} comes after all full matches. */
    public static IntStream find(List<String> columns, List<String> names) {
        List<String> whole = columns.stream().map(ColumnNames::plain).toList();
        List<String> ends = columns.stream().map(ColumnNames::plainEnd).toList();
        return IntStream.concat(
                        names.stream().mapToInt(whole::indexOf), names.stream().mapToInt(ends::indexOf))
                .filter(column -> column >= 0)
                .distinct();
    }

    /** The last part of a nested name. */
    public static String plainEnd(String name) {
        return plain(name.substring(name.lastIndexOf('.') + 1));
    }

    public static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }
}
