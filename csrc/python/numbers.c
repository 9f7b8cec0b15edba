/* Defines the functions of _core that work on plain numbers and on the caller's own arrays. */
#include "python/module.h"

#include "anim/frame_time.h"
#include "anim/smooth.h"

typedef struct {
    ObKeys keys;
    ObDoubles at;
    void *samples;
    bool smooth;
} Sampling;

static void do_sample(ObJob *job, void *data) {
    Sampling *sampling = data;
    ob_prepare_keys(job, &sampling->keys, sampling->at);
    ObKeys keys = sampling->keys;
    if (sampling->smooth) {
        keys = ob_smooth_keys(job, &keys, keys.times.at[0], keys.times.at[keys.times.count - 1],
                              false);
    }
    ob_sample(&keys, sampling->at, sampling->samples);
    if (sampling->keys.interpolation == OB_SLERP && keys.interpolation == OB_BEZIER) {
        ob_normalise_samples(&keys, sampling->at.count, sampling->samples);
    }
}

static ObDoubles doubles_of(const Py_buffer *buffer) {
    return (ObDoubles){buffer->buf, (size_t)buffer->len / sizeof(double)};
}

static bool sizes_agree(const Sampling *sampling, size_t value_bytes, size_t sample_bytes) {
    const ObKeys *keys = &sampling->keys;
    size_t row = keys->width * (keys->wide ? sizeof(double) : sizeof(float));
    return value_bytes == row * keys->times.count * (keys->interpolation == OB_BEZIER ? 3 : 1) &&
           sample_bytes == row * sampling->at.count &&
           (keys->interpolation != OB_SLERP || keys->width == 4);
}

static PyObject *sample(PyObject *module, PyObject *arguments) {
    enum { TIMES, VALUES, AT, SAMPLES, BUFFERS };
    Py_buffer buffers[BUFFERS];
    int width = 0;
    int wide = 0;
    int interpolation = 0;
    int smooth = 0;
    if (!PyArg_ParseTuple(arguments, "y*y*y*w*ipi|p", &buffers[TIMES], &buffers[VALUES],
                          &buffers[AT], &buffers[SAMPLES], &width, &wide, &interpolation,
                          &smooth)) {
        return NULL;
    }
    Sampling sampling = {{doubles_of(&buffers[TIMES]), buffers[VALUES].buf, wide, (size_t)width,
                          (ObInterpolation)interpolation},
                         doubles_of(&buffers[AT]),
                         buffers[SAMPLES].buf,
                         smooth};
    ObJob job = {.error = {.kind = OB_BAD_ARGUMENT, .message = "the arrays' sizes do not agree"}};
    bool done = width >= 0 &&
                sizes_agree(&sampling, (size_t)buffers[VALUES].len, (size_t)buffers[SAMPLES].len);
    if (done) {
        PyThreadState *thread = PyEval_SaveThread();
        done = ob_job_run(&job, do_sample, &sampling);
        PyEval_RestoreThread(thread);
    }
    for (size_t i = 0; i < BUFFERS; i++) {
        PyBuffer_Release(&buffers[i]);
    }
    return done ? Py_NewRef(Py_None) : raise_job_error(PyModule_GetState(module), &job);
}

static PyObject *convert_times(PyObject *module, PyObject *arguments) {
    (void)module;
    Py_buffer buffer;
    double fps = 0;
    int to_frames = 0;
    if (!PyArg_ParseTuple(arguments, "w*dp", &buffer, &fps, &to_frames)) {
        return NULL;
    }
    ObDoubles times = doubles_of(&buffer);
    for (size_t i = 0; i < times.count; i++) {
        times.at[i] = (to_frames ? ob_seconds_to_frames : ob_frames_to_seconds)(times.at[i], fps);
    }
    PyBuffer_Release(&buffer);
    return Py_NewRef(Py_None); /* The Py_RETURN_NONE of later headers takes no reference. */
}

PyMethodDef number_functions[] = {
    {"sample", sample, METH_VARARGS, NULL},
    {"convert_times", convert_times, METH_VARARGS, NULL},
    {0},
};
