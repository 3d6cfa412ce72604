/* Adaptors for the programs that still hold results as JSON. */
#ifndef CORE_VERDICT_UNTYPED_H
#define CORE_VERDICT_UNTYPED_H

#include "core/base/pool.h"
#include "core/verdict/report.h"
#include "core/verdict/work.h"

static inline json_t *untyped(void *record)
{
    json_t *json = record ? record_to_json(record) : NULL;
    record_free(record);
    return json;
}

static inline json_t *untyped_total(json_t *lessons)
{
    struct result *result = record_new(&result_schema);
    for (size_t i = 0; i < json_array_size(lessons); i++)
        g_ptr_array_add(result->lessons,
                        record_from_json(&lesson_result_schema, json_array_get(lessons, i), NULL));
    result_add_up(result);
    json_t *json = untyped(result);
    json_object_set(json, "lessons", lessons);
    return json;
}

static inline json_t *untyped_points(double points)
{
    points = points_round(points);
    return points == (double)(json_int_t)points ? json_integer((json_int_t)points)
                                                : json_real(points);
}

static inline enum status untyped_status(const json_t *json)
{
    g_autorecord struct lesson_result *result = record_from_json(&lesson_result_schema, json, NULL);
    return result->status;
}

struct untyped_box {
    json_t *json;
};
G_GNUC_UNUSED static DEFINE_SCHEMA(untyped_box_schema, struct untyped_box,
                                   {"json", JSON_AT(struct untyped_box, json)});

struct untyped_pool {
    json_t *(*job)(size_t, void *);
    void (*done)(size_t, json_t *, void *);
    void *data;
    json_t *all;
};

static inline void *untyped_job(size_t index, void *data)
{
    const struct untyped_pool *pool = data;
    struct untyped_box *box = record_new(&untyped_box_schema);
    box->json = pool->job(index, pool->data);
    return box;
}

static inline void untyped_done(size_t index, void *record, void *data)
{
    const struct untyped_pool *pool = data;
    g_autorecord struct untyped_box *box = record;
    if (pool->done)
        pool->done(index, box ? box->json : NULL, pool->data);
    else if (box)
        json_array_set(pool->all, index, box->json);
}

static inline json_t *untyped_pool_run(size_t count, json_t *(*job)(size_t, void *),
                                       void (*done)(size_t, json_t *, void *), void *data)
{
    struct untyped_pool pool = {job, done, data, done ? NULL : json_array()};
    for (size_t i = 0; i < count; i++)
        json_array_append(pool.all, json_null());
    pool_run(count, untyped_job, &untyped_box_schema, untyped_done, &pool);
    return pool.all;
}

#endif
