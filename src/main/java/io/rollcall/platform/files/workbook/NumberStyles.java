package io.rollcall.platform.files.workbook;

import io.rollcall.platform.files.times.SerialDates;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.regex.Pattern;

/** Tells a cell's date from its number. A workbook holds both as numbers, and only their styles differ. */
final class NumberStyles {
    private static final int MAX_STYLES = 1 << 16;
    private static final int EXACT_DIGITS = 15;
    private static final double LAST_SERIAL = 2_958_465;
    /** Quoted and escaped text, colours, locales and conditions. */
    private static final Pattern LITERAL = Pattern.compile("\"[^\"]*+\"|[\\\\_*].|\\[[^\\[\\]]*+]|(?i:general)");

    private static final Pattern DATE = Pattern.compile("(?i)[ymd]");
    private static final Pattern CLOCK = Pattern.compile("(?i)[hs]");
    private static final Pattern EXPONENT = Pattern.compile("-?\\d(?:\\.\\d{1,20})?[eE]\\+?\\d{1,2}");

    private final LocalDate epoch;
    private final BitSet dates = new BitSet();
    private final BitSet clocks = new BitSet();

    NumberStyles(LocalDate epoch) {
        this.epoch = epoch;
    }

    void load(XmlPart xml) {
        // The formats that are built in, with those for East Asian dates.
        BitSet dateFormats = ranges(14, 22, 27, 36, 45, 47, 50, 58);
        BitSet clockFormats = ranges(18, 22, 32, 33, 45, 47);
        String name = xml.nextIn("styleSheet");
        for (; name != null && !name.equals("cellXfs"); name = xml.nextIn("styleSheet")) {
            if (name.equals("numFmt")) {
                String code = LITERAL.matcher(xml.attribute("formatCode")).replaceAll("");
                boolean clock = CLOCK.matcher(code).find();
                clockFormats.set(format(xml), clock);
                dateFormats.set(format(xml), clock || DATE.matcher(code).find());
            }
        }
        for (int style = 0; style < MAX_STYLES && xml.find("xf", "cellXfs"); style++) {
            dates.set(style, dateFormats.get(format(xml)));
            clocks.set(style, clockFormats.get(format(xml)));
        }
    }

    /** A number as it is stored, but for a date, and for a whole number that has an exponent and all its digits. */
    String text(String number, int style) {
        try {
            if (style >= 0 && dates.get(style)) {
                double serial = Double.parseDouble(number);
                return Math.abs(serial) <= LAST_SERIAL ? SerialDates.spelled(serial, epoch, clocks.get(style)) : number;
            }
        } catch (NumberFormatException notANumber) {
            return number;
        }
        if ((number.indexOf('E') < 0 && number.indexOf('e') < 0)
                || !EXPONENT.matcher(number).matches()) {
            return number;
        }
        String plain = new BigDecimal(number).toPlainString();
        return plain.length() <= EXACT_DIGITS ? plain : number;
    }

    private static int format(XmlPart xml) {
        return Math.floorMod(XmlPart.whole(xml.attribute("numFmtId"), 0), MAX_STYLES);
    }

    private static BitSet ranges(int... firstsAndLasts) {
        BitSet set = new BitSet();
        for (int i = 0; i < firstsAndLasts.length; i += 2) {
            set.set(firstsAndLasts[i], firstsAndLasts[i + 1] + 1);
        }
        return set;
    }
}
