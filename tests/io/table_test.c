#include "io/tables/table.h"
#include "support/scratch.h"

#include <stdlib.h>

TestSuite(table, .init = enter_scratch_folder, .fini = leave_scratch_folder);

enum { X, Y, WEIGHT, LABEL };
static const table_column columns[] = {{"x", NULL, true, TABLE_POSITION},
                                       {"y", NULL, true, TABLE_POSITION},
                                       {"weight", .other_name = "w"},
                                       {.name = "label"}};
static const table_layout layout = {columns, COUNT_OF(columns), 3, NULL};

typedef struct contents {
    prill_status status;
    prill_error error;
    size_t rows, notes;
    double values[2][3]; // of the first row and the last
    const char *label;   // of the last row
} contents;

static prill_status read_rows(table *rows, contents *read) {
    for (bool found;; read->rows++) {
        TRY(table_next(rows, &found, &read->error));
        if (!found)
            return PRILL_OK;
        for (size_t column = X; column <= WEIGHT; column++)
            TRY(table_number(rows, column, &read->values[read->rows > 0][column], &read->error));
        if (table_has(rows, LABEL))
            read->label = formatted("%s", table_text(rows, LABEL));
    }
}

static contents read_path(const char *path) {
    contents read = {0};
    input file;
    note_list notes = {0};
    table *rows = NULL;
    read.status = input_open(&file, path, &read.error);
    if (read.status == PRILL_OK)
        read.status = table_open(&file, &layout, NULL, &notes, &rows, &read.error);
    if (read.status == PRILL_OK)
        read.status = read_rows(rows, &read);
    read.notes = notes.count;
    table_close(rows);
    input_close(&file);
    notes_release(&notes);
    return read;
}

static contents read_text(const char *text) {
    return read_path(write_file("t.csv", text));
}

static void expect_the_two_rows(const char *text) {
    const double expected[2][3] = {{1.5, -2, 0.25}, {3, 4000, 5}};
    const contents read = read_text(text);
    cr_assert_eq(read.status, PRILL_OK, "%s\nin: %s", read.error.message, text);
    cr_expect_eq(read.rows, 2, "%s", text);
    for (size_t i = 0; i < 6; i++)
        cr_expect_eq(read.values[i / 3][i % 3], expected[i / 3][i % 3], "%s", text);
}

static void expect_refusal(const char *text, const char *message) {
    const contents read = read_text(text);
    cr_expect_eq(read.status, PRILL_BAD_INPUT, "%s", text);
    expect_text(read.error.message, message);
}

Test(table, every_way_of_saving_a_table_gives_the_same_values) {
    const char *const spellings[] = {
        "x,y,weight\n1.5,-2,0.25\n3,4000,5\n",
        "x,y,w\r\n1.5,-2,0.25\r\n3,4e3,5",
        "x,y,w\r1.5,-2,0.25\r3,4.0E+3,5\r",
        "\xEF\xBB\xBFx;y;w\n1,5;-2;0,25\n3;4000;5\n",
        "x\ty\tw\n1,5\t\u22122\t0,25\n3\t4000\t5\n",
        "  x   y\t w\n 1.5  -2 0.25 \n3\t4000   5\n",
        "\"x\",\"y\",\"w\"\n\"1,5\",\"-2\",\"0,25\"\n\"3\",\"4000\",\"5\"\n",
        " X , Y ,WEIGHT \n1.5 , -2 , 0.25\n3, 4000, 5\n",
        "w,remark,y,x\n0.25,\"a, b\",-2,1.5\n5,\"two\nlines\",4000,3\n",
        "x,y,w,\n\n1.5,-2,0.25,\n,,,\n   \n3,4000,5,\n\n",
        "Run 3 of 5,,\nColumns x y are in metres\nsep=,\n\nx,y,w\n1.5,-2,0.25\n3,4000,5\n",
        "# made today\n# x y w\n1.5 -2 0.25\n# half way\n3 4000 5\n",
        "#x,y,w\n# x and y are metres\n1.5,-2,0.25\n#end of part one\n3,4000,5\n",
        ",x,y,w\n0,1.5,-2,0.25\n1,3,4000,5\n",
        "\tx\ty\tw\n\t1.5\t-2\t0.25\n\t3\t4000\t5\n",
        "1.5 -2 0.25\n3 4000 5\n",
        "a title\n1,5;-2;0,25\n3;4000;5\n",
        "1.5, -2, 0.25\n3, 4000, 5\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        expect_the_two_rows(spellings[i]);
}

Test(table, units_that_agree_change_nothing_and_get_a_note) {
    const char *const spellings[] = {
        "x (m),y [m],w\n1.5,-2,0.25\n3,4000,5\n", "# x (m) y (m) w\n1.5 -2 0.25\n3 4000 5\n",
        "x y w\n[m] [m] [kg]\n1.5 -2 0.25\n3 4000 5\n", "x,y,w\nm,m,kg\n1.5,-2,0.25\n3,4000,5\n"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        expect_the_two_rows(spellings[i]);
        cr_expect_eq(read_text(spellings[i]).notes, 1);
    }
}

Test(table, a_line_with_a_name_for_each_column_is_never_a_title) {
    const char *const headers[] = {"a,b,c",
                                   "a;b;c",
                                   "# a, b, c",
                                   "a title\na,b,c\n# a comment",
                                   "a,b,c\nm,m,kg",
                                   "\"a\",\"b\",\"c\"\n",
                                   "x y and more in a title\n",
                                   "a\tb\tc"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        cr_expect_eq(read_text(formatted("%s\n1,2,3\n", headers[i])).status, PRILL_BAD_INPUT, "%s", headers[i]);
    expect_refusal("a title\na,b,c\nm,m,kg\n1,2,3\n",
                   "t.csv:2: the header has no column \"x\"; its columns are: a, b, c.");
    expect_refusal("east north size\n1 2 3\n", "its columns are: east, north, size.");
    expect_refusal("Dot X (m),Dot Y (m),w\n1,2,3\n", "its columns are: Dot X (m), Dot Y (m), w.");
    expect_refusal(",a,b\n0,1,2\n", "its columns are: a, b.");
    expect_refusal("Dot [m] Dash [m] Size [m]\n1 2 3\n", "its columns are: Dot [m], Dash [m], Size [m].");
    expect_refusal("#N/A,2,3\n1,2,3\n", "t.csv:1: the line has both numbers and text");
    expect_the_two_rows("# box 10 10\n1.5 -2 0.25\n3 4000 5\n");
    expect_the_two_rows("Three small spheres\n1.5,-2,0.25\n3,4000,5\n");
    expect_the_two_rows("sphere count: 2\n1.5 -2 0.25\n3 4000 5\n");
}

#define THREE_ROWS "case,x,y,label\na,1.004,10,\nb,2,20,\nc,4,60,\n"

Test(table, a_row_of_totals_or_means_is_refused_wherever_its_label_is) {
    const char *const rows[] = {"Total,7.004,90,", "TOTAL:,1,1,",  "Grand total,7,90,", ",7.004,90,",
                                "Razem,7.004,90,", ",7.00,90,Sum", "Average,2.33,30,",  "Subtotal,7,90,\nd,1,1,"};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_refusal(formatted(THREE_ROWS "%s\n", rows[i]), "t.csv:5: this seems to be a row of totals");
}

Test(table, data_that_only_resembles_totals_is_read) {
    const char *const rows[] = {"mean,3,30,", "d,1,1,total", "total eclipse,1,1,", "d,7.004,91,"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const contents read = read_text(formatted(THREE_ROWS "%s\n", rows[i]));
        cr_expect(read.status == PRILL_OK && read.rows == 4 && !read.notes, "%s", rows[i]);
    }
    const contents short_table = read_text("x,y\n1,1\n2,2\n3,3\n");
    cr_expect(short_table.status == PRILL_OK && short_table.rows == 3 && short_table.notes == 1);
}

Test(table, a_decimal_comma_locale_changes_nothing) {
    use_comma_locale();
    expect_the_two_rows("x,y,w\n1.5,-2,0.25\n3,4000,5\n");
}

Test(table, quoted_text_is_kept_as_it_is) {
    cr_expect_str_eq(read_text("x,y,label\n1,2,\" say \"\"a,b\"\"\n%s\"\n").label, " say \"a,b\"\n%s");
    cr_expect_str_eq(read_text("x,y,label\n1,2,\"a\rb\r\nc\"\n").label, "a\rb\r\nc");
    cr_expect_str_eq(read_text("x,y,label\r\n1,2,\"a\r\nb\"\r\n").label, "a\nb");
}

Test(table, faults_name_the_file_the_line_and_the_cause) {
    expect_refusal("", "t.csv:1: found no table");
    expect_refusal("title\nx,w\n1,2\n", "t.csv:2: the header has no column \"y\"");
    expect_refusal("x,y,w,weight\n1,2,3,4\n", "t.csv:1: the header names the column \"weight\" twice");
    expect_refusal("x,y\n1,2\n\n3,nan\n", "t.csv:4: y is \"nan\"");
    expect_refusal("x,y\n1,1e999\n", "t.csv:2: y is \"1e999\"");
    expect_refusal("x,y\n1 mm,2\n", "t.csv:2: x is \"1 mm\"");
    expect_refusal("x,y,w\n1,,3\n", "t.csv:2: y is empty");
    expect_refusal("x,y\n1,5,2,5\n", "t.csv:2: the row has 4 cells, but the table has 2 columns");
    expect_refusal("x,y,w\n1,2,3\n4,5\n", "t.csv:3: the row has 2 cells");
    expect_refusal("x y other\n1 2 3\n4 5\n", "t.csv:3: the row has 2 cells");
    expect_refusal("x,y\n1,2\n\"3,4\n5,6\n", "t.csv:3: a quotation mark is never closed");
    expect_refusal("1 2 3 4\n", "t.csv:1: 4 columns with no header");
}

Test(table, a_damaged_row_never_passes_for_a_title_or_a_comment) {
    expect_refusal("x,y,w\nabc,def,1\n1,2,3\n", "t.csv:2: x is \"abc\"");
    expect_refusal("x,y,w\n#N/A,2,3\n1,2,3\n", "t.csv:2: x is \"#N/A\"");
    expect_refusal("x,y,w\n1,2,3\n#DIV/0!,2,3\n", "t.csv:3: x is \"#DIV/0!\"");
    expect_refusal("1 ? 3\n1 2 3\n", "t.csv:1: y is \"?\"");
}

Test(table, a_comma_that_may_group_thousands_is_refused) {
    expect_refusal("x,y\n\"1,234\",2\n", "decimals or thousands");
    expect_refusal("x\ty\n0.5\t1,234\n", "t.csv:2: y is \"1,234\", but earlier numbers have \".\"");
    expect_refusal("x;y\n0,5;1.234\n", "t.csv:2: y is \"1.234\", but earlier numbers have \",\"");
}

Test(table, standard_input_longer_than_the_buffer_keeps_every_row_and_line_number) {
    enum { ROWS = 300000 };
    FILE *stream = fopen("long.csv", "wb");
    fputs("x,y\r\n", stream);
    for (int i = 1; i <= ROWS; i++)
        fprintf(stream, "%d,0\r\n", i);
    fputs("bad,0\r\n", stream);
    fclose(stream);
    cr_assert_not_null(freopen("long.csv", "rb", stdin));
    const contents read = read_path("-");
    cr_expect_eq(read.rows, ROWS);
    cr_expect_eq(read.values[1][X], ROWS);
    expect_text(read.error.message, formatted("standard input:%d: ", ROWS + 2));
}

Test(table, endless_lines_and_binary_files_are_refused) {
    expect_refusal(formatted("x,y\n%*d,2\n", (int)MAX_LINE_BYTES, 1), "t.csv:2: the line is longer than");
    expect_text(read_path("/dev/zero").error.message, "/dev/zero:1: a zero byte");
}
