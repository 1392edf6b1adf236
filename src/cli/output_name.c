#include "cli/output_name.h"

#include <stdio.h>
#include <string.h>

#include "cli/options.h"

/** What a name promises. The first are the formats of `export`. */
enum promise {
    PROMISES_TSV = EXPORT_TSV,
    PROMISES_CSV = EXPORT_CSV,
    PROMISES_JSONL = EXPORT_JSONL,
    PROMISES_TEXT = EXPORT_FORMATS,
    PROMISES_HDF5,
    PROMISES_COMPRESSION,
    PROMISES_OTHER,
    PROMISES_NOTHING,
};

// Any other ending is the user's own, as in run.v2 or what mktemp makes. A .npy file holds one
// array, so that is no name for the folder that --format npy fills.
static const char *const endings[PROMISES_NOTHING] = {
    [PROMISES_TSV] = ".tsv.tab.",
    [PROMISES_CSV] = ".csv.",
    [PROMISES_JSONL] = ".jsonl.ndjson.ldjson.jsonlines.",
    [PROMISES_TEXT] = ".txt.text.",
    [PROMISES_HDF5] = ".h5.hdf5.hdf.he5.",
    [PROMISES_COMPRESSION] = ".gz.gzip.bz2.xz.zst.zstd.lz.lz4.lzma.br.z.zip.7z.rar.tar.tgz.",
    [PROMISES_OTHER] =
        ".npy.npz.json.json5.yaml.yml.toml.xml.html.htm.md.tex.psv.arff"
        ".parquet.parq.pq.arrow.feather.ipc.orc.avro.lance.zarr.nc.nc4.h4.hdf4.fits"
        ".pkl.pickle.joblib.pt.pth.safetensors.tfrecord.tfrecords.pb.msgpack.bson.cbor"
        ".mat.rds.rda.rdata.dta.sav.sas7bdat.jld.jld2.db.sql.sqlite.sqlite3.duckdb.lmdb"
        ".xls.xlsx.xlsm.ods.doc.docx.pdf.png.jpg.svg.",
};

static enum promise promise_of(const char *path)
{
    const char *ending = path ? strrchr(path, '.') : NULL;
    char word[16];
    if (!ending || snprintf(word, sizeof word, "%s.", ending) >= (int)sizeof word)
        return PROMISES_NOTHING;
    for (enum promise promise = 0; promise < PROMISES_NOTHING; promise++)
        if (endings[promise] && strcasestr(endings[promise], word))
            return promise;
    return PROMISES_NOTHING;
}

bool output_name_check_results(const char *path, struct error *error)
{
    enum promise promise = promise_of(path);
    return promise == PROMISES_HDF5 || promise == PROMISES_NOTHING ||
           error_refuse(error,
                        "-o writes HDF5, which is not what the name %s says; name a .h5 file, and "
                        "convert it with 'tilestar export'",
                        path);
}

bool output_name_choose_format(const char *path, enum export_format *format, struct error *error)
{
    enum promise promise = promise_of(path);
    if (promise == PROMISES_COMPRESSION)
        return error_refuse(error,
                            "export does not compress, as the name %s says; leave out -o, and "
                            "pipe the table into a program that does",
                            path);
    if (promise == PROMISES_HDF5 || promise == PROMISES_OTHER)
        return error_refuse(error,
                            "export does not write what the name %s says; name a .tsv, .csv or "
                            ".jsonl file, or a folder for --format npy",
                            path);
    if (*format == EXPORT_FORMATS)
        *format = promise < PROMISES_TEXT ? (enum export_format)promise : EXPORT_TSV;
    return promise == PROMISES_NOTHING || promise == (enum promise)(*format) ||
           (promise == PROMISES_TEXT && *format != EXPORT_NPY) ||
           error_refuse(error, "--format %s is not what the name %s says; change one of them",
                        export_format_names[*format], path);
}
