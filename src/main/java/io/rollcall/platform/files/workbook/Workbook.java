package io.rollcall.platform.files.workbook;

import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.bytes.SizeLimits;
import io.rollcall.platform.files.bytes.ZipArchive;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.Records;
import io.rollcall.platform.files.table.TableTop;
import io.rollcall.platform.files.times.SerialDates;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An .xlsx workbook, and the choice of its sheet. */
public final class Workbook implements Closeable {
    private static final String FOLDER = "xl/";
    private static final String CONTENTS = FOLDER + "workbook.xml";
    private static final int MAX_SHEETS = 1_000;

    private record Sheet(String name, String part, boolean hidden) {}

    private final ZipArchive zip;
    private final SizeLimits limits;
    private final SharedStrings strings = new SharedStrings();
    private final List<Sheet> sheets = new ArrayList<>();
    private NumberStyles styles = new NumberStyles(SerialDates.EPOCH);

    public Workbook(ZipArchive zip, SizeLimits limits) {
        this.zip = zip;
        this.limits = limits;
    }

    public static boolean isIn(ZipArchive zip) {
        return zip.has(CONTENTS);
    }

    /** The sheet of this name or number or, with none, the only one that looks like a log. It can be asked for once. */
    public InputTable table(@Nullable String asked, Hints hints, ImportWarnings warnings) throws IOException {
        load();
        Sheet sheet = asked == null ? onlyLog(hints, warnings) : named(asked);
        TableTop top = top(sheet, hints);
        return top.table(records(sheet, top.linesAbove()));
    }

    @Override
    public void close() throws IOException {
        strings.close();
    }

    private void load() throws IOException {
        Map<String, String> sheetParts = new HashMap<>();
        Map<String, String> otherParts = new HashMap<>();
        XmlPart links = part(FOLDER + "_rels/workbook.xml.rels");
        for (int count = 0; count < 2 * MAX_SHEETS && links.find("Relationship", ""); count++) {
            String type = links.attribute("Type");
            String target = links.attribute("Target");
            String part = target.startsWith("/") ? target.substring(1) : FOLDER + target;
            if (type.endsWith("/worksheet")) {
                sheetParts.put(links.attribute("Id"), part);
            } else if (zip.has(part)) {
                otherParts.put(type.substring(type.lastIndexOf('/') + 1), part);
            }
        }
        readContents(sheetParts);
        String stylePart = otherParts.get("styles");
        if (stylePart != null) {
            styles.load(part(stylePart));
        }
        String stringPart = otherParts.get("sharedStrings");
        if (stringPart != null) {
            strings.load(part(stringPart));
        }
    }

    private void readContents(Map<String, String> sheetParts) throws IOException {
        XmlPart xml = part(CONTENTS);
        for (String name = xml.nextIn("sheets"); name != null; name = xml.nextIn("sheets")) {
            String part = sheetParts.get(xml.attribute("id"));
            if (name.equals("workbookPr") && Set.of("1", "true").contains(xml.attribute("date1904"))) {
                styles = new NumberStyles(SerialDates.EPOCH_1904);
            } else if (name.equals("sheet") && part != null) {
                String state = xml.attribute("state");
                sheets.add(new Sheet(xml.attribute("name"), part, !state.isEmpty() && !state.equals("visible")));
            }
            if (sheets.size() > MAX_SHEETS) {
                throw new TooLarge("the workbook has over %d sheets; save the one as CSV".formatted(MAX_SHEETS));
            }
        }
        if (sheets.isEmpty()) {
            throw XmlPart.damaged();
        }
    }

    private Sheet named(String asked) {
        Stream<Sheet> byName =
                sheets.stream().filter(sheet -> sheet.name.strip().equalsIgnoreCase(asked.strip()));
        Stream<Sheet> byNumber = IntStream.range(0, sheets.size())
                .filter(i -> asked.equals(Integer.toString(i + 1)))
                .mapToObj(sheets::get);
        return Stream.concat(byName, byNumber)
                .findFirst()
                .orElseThrow(
                        () -> ask("sheet=%s is not a sheet's name or number".formatted(Refusal.quote(asked)), sheets));
    }

    private Sheet onlyLog(Hints hints, ImportWarnings warnings) throws IOException {
        List<Sheet> filled = new ArrayList<>();
        List<Sheet> dated = new ArrayList<>();
        List<Sheet> named = new ArrayList<>();
        for (Sheet sheet : sheets) {
            TableTop top = sheet.hidden || sheets.size() == 1 ? null : top(sheet, hints);
            if (top != null && top.cutLines() > 0) {
                filled.add(sheet);
                if (top.namesUserAndTime()) {
                    named.add(sheet);
                } else if (top.markedLines() > 0) {
                    dated.add(sheet);
                }
            }
        }
        List<Sheet> logs = !named.isEmpty() ? named : !dated.isEmpty() ? dated : filled;
        if (logs.size() > 1) {
            throw ask("several sheets could hold the rows; choose one with sheet=NAME", logs);
        }
        Sheet log = logs.isEmpty() ? sheets.get(0) : logs.get(0);
        if (filled.size() > 1) {
            warnings.add(
                    "only the sheet %s was read; choose another with sheet=NAME".formatted(Refusal.quote(log.name)));
        }
        return log;
    }

    private static BadInput ask(String question, List<Sheet> choices) {
        List<String> names = choices.stream().map(Sheet::name).toList();
        return new Ask("sheet", names).refusal("%s. The sheets are %s".formatted(question, Ask.listed(names)));
    }

    private TableTop top(Sheet sheet, Hints hints) throws IOException {
        return TableTop.of(records(sheet, 0), hints);
    }

    private Records records(Sheet sheet, long rowsAbove) throws IOException {
        return new SheetRecords(part(sheet.part), strings, styles, rowsAbove);
    }

    private XmlPart part(String name) throws IOException {
        return new XmlPart(zip, name, limits);
    }
}
