package io.rollcall.platform.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.bytes.LimitedBytes;
import io.rollcall.platform.files.bytes.SizeLimits;
import io.rollcall.platform.files.bytes.TextFile;
import io.rollcall.platform.files.bytes.ZipArchive;
import io.rollcall.platform.files.json.JsonRecords;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.text.TextTables;
import io.rollcall.platform.files.workbook.Workbook;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A request's body as a series of tables: one for a text or a workbook, and one for each file of a zip. */
public final class Upload implements Closeable {
    private static final String ZIP = "PK\3\4";
    private static final int TAR_MAGIC_AT = 257;
    private static final Pattern SYSTEM_FILE =
            Pattern.compile("(?i)(?:^|/)(?:__MACOSX/|\\.[^./]|thumbs\\.db$|desktop\\.ini$|_SUCCESS$)");
    private static final Pattern NOTE = Pattern.compile("(?i)(?:^|/)(?:readme|licen[cs]e)[^/]*+$");

    private final InputStream body;
    private final Charset charset;
    private final @Nullable String sheet;
    private final SizeLimits limits;
    private final ImportWarnings warnings;
    private final Deque<String> files = new ArrayDeque<>();
    private @Nullable ZipArchive zip;
    private @Nullable Closeable current;
    private String file = "";

    /** @param sheet a workbook's sheet, by name or number; with null, the one that looks like a log */
    public Upload(
            InputStream body, Charset charset, @Nullable String sheet, SizeLimits limits, ImportWarnings warnings) {
        this.body = new BufferedInputStream(body);
        this.charset = charset;
        this.sheet = sheet;
        this.limits = limits;
        this.warnings = warnings;
    }

    /** The first table that has rows. */
    public InputTable first(Hints hints) throws IOException {
        if (peek(body, ZIP.length()).equals(ZIP)) {
            zip = ZipArchive.receive(body, limits);
            zip.check(limits);
            return Workbook.isIn(zip) ? sheet(zip, hints) : firstFile(zip, hints);
        }
        refuseSheet();
        InputTable table = text(body, hints);
        if (table.sample().isEmpty()) {
            throw new BadInput(
                    table.columns().isEmpty()
                            ? "the file is empty; send it as the request's body, as curl --data-binary @FILE does"
                            : "the file has no row below its first; each row needs " + needs(hints) + ", and "
                                    + InputTable.JOINED_LINES);
        }
        return table;
    }

    /** The next table that has rows, or null. */
    public @Nullable InputTable next(Hints hints) throws IOException {
        while (zip != null && !files.isEmpty()) {
            IOUtils.close(current);
            file = files.remove();
            InputTable table = text(zip.open(file), hints);
            if (!table.sample().isEmpty()) {
                return table;
            }
        }
        return null;
    }

    /** The name of the zip's file that is being read, or else empty. */
    public String file() {
        return file;
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(current, zip);
    }

    private InputTable sheet(ZipArchive archive, Hints hints) throws IOException {
        Workbook workbook = new Workbook(archive, limits);
        current = workbook;
        InputTable table = workbook.table(sheet, hints, warnings);
        if (table.sample().isEmpty()) {
            throw new BadInput("the sheet has no row below its first; each row needs " + needs(hints));
        }
        return table;
    }

    private InputTable firstFile(ZipArchive archive, Hints hints) throws IOException {
        if (archive.has("mimetype") || archive.has("[Content_Types].xml")) {
            throw new BadInput("the file is an office document, but no .xlsx workbook; save it as one, or as CSV");
        }
        refuseSheet();
        for (String name : archive.files()) {
            if (NOTE.matcher(name).find()) {
                warnings.add("%s was passed over".formatted(Refusal.quote(name)));
            } else if (!SYSTEM_FILE.matcher(name).find()) {
                files.add(name);
            }
        }
        InputTable table = next(hints);
        if (table == null) {
            file = "";
            throw new BadInput("the zip holds no file with rows; each row needs " + needs(hints));
        }
        return table;
    }

    private InputTable text(InputStream packed, Hints hints) throws IOException {
        current = packed;
        InputStream marked = new BufferedInputStream(packed);
        refuseOtherFormats(peek(marked, ZIP.length() + 1));
        InputStream unpacked = new BufferedInputStream(TextFile.unpacked(marked));
        current = unpacked;
        refuseOtherFormats(peek(unpacked, TAR_MAGIC_AT + 8));
        LimitedBytes bytes = limits.limit(unpacked);
        BufferedReader text = new BufferedReader(TextFile.decoded(bytes, charset));
        char[] chars = new char[Math.min(JsonRecords.START_CHARACTERS, limits.longestLine() / 8)];
        text.mark(chars.length);
        String start = new String(chars, 0, IOUtils.read(text, chars));
        text.reset();
        return JsonRecords.recognises(start)
                ? JsonRecords.open(start, text, bytes, hints)
                : TextTables.open(text, hints, limits.longestLine());
    }

    private static String needs(Hints hints) {
        return hints.timed() ? "a user and a time" : "a user";
    }

    private void refuseSheet() {
        if (sheet != null) {
            throw new BadInput("sheet is given, but the file is no .xlsx workbook; leave it out");
        }
    }

    private static void refuseOtherFormats(String start) {
        if (start.startsWith("PAR1\u0015")) {
            throw new BadInput("the file is Parquet; convert it to CSV, as with"
                    + " duckdb -c \"COPY (FROM 'FILE.parquet') TO 'FILE.csv'\"");
        }
        if (start.startsWith("\u00d0\u00cf\u0011\u00e0")) {
            throw new BadInput("the file is an .xls workbook, or one with a password; save it as plain .xlsx or CSV");
        }
        if (start.startsWith(ZIP)) {
            throw new BadInput("the file is a zip or an .xlsx workbook that was packed again; send it by itself");
        }
        if (start.startsWith("ustar", TAR_MAGIC_AT) && start.indexOf('\0') >= 0) {
            throw new BadInput("the file is a tar archive; send its files in a zip, or as tar -xOf FILE prints them");
        }
    }

    private static String peek(InputStream bytes, int count) throws IOException {
        bytes.mark(count);
        String start = new String(bytes.readNBytes(count), ISO_8859_1);
        bytes.reset();
        return start;
    }
}
