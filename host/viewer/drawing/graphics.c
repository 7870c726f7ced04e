#include "viewer/drawing/graphics.h"

#include "base/embedded.h"

#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <GL/glx.h>

extern const embedded_file shader_files[], kernel_files[];

static const char *const sampler_names[] = {
    [UNIT_DEPTHS] = "depths",   [UNIT_SURFACES] = "surfaces", [UNIT_NORMALS] = "normals",
    [UNIT_PALETTE] = "palette", [UNIT_FONT] = "font",         [UNIT_SHADOW_DEPTHS] = "shadow_depths"};

prill_status graphics_load(prill_error *error) {
    glewExperimental = GL_TRUE;
    const GLenum code = glewInit();
    // Under EGL there is no GLX display, but by the time that GLEW finds so it has loaded OpenGL itself.
    if (code != GLEW_OK && code != GLEW_ERROR_NO_GLX_DISPLAY)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "cannot load OpenGL: %s", glewGetErrorString(code));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return graphics_check("starting", error);
}

graphics_context graphics_current(void) {
    if (eglGetCurrentContext() != EGL_NO_CONTEXT)
        return (graphics_context){{CL_GL_CONTEXT_KHR, (intptr_t)eglGetCurrentContext(), CL_EGL_DISPLAY_KHR,
                                   (intptr_t)eglGetCurrentDisplay()}};
    return (graphics_context){
        {CL_GL_CONTEXT_KHR, (intptr_t)glXGetCurrentContext(), CL_GLX_DISPLAY_KHR, (intptr_t)glXGetCurrentDisplay()}};
}

prill_status graphics_check(const char *doing, prill_error *error) {
    const GLenum code = glGetError();
    if (code == GL_NO_ERROR)
        return PRILL_OK;
    return FAIL(error, PRILL_SYSTEM_FAILURE, "OpenGL failed while %s (error 0x%x%s)", doing, code,
                code == GL_OUT_OF_MEMORY ? ": out of memory" : "");
}

static prill_status attach(GLuint program, GLenum stage, const char *name, prill_error *error) {
    const char *sources[] = {embedded_find(shader_files, "language.glsl")->text,
                             embedded_find(kernel_files, "drawing/frame.h")->text,
                             embedded_find(kernel_files, "drawing/optics.h")->text,
                             embedded_find(kernel_files, "drawing/shading.h")->text,
                             embedded_find(shader_files, "frame.glsl")->text,
                             stage == GL_FRAGMENT_SHADER ? embedded_find(shader_files, "samples.glsl")->text : "",
                             "#line 1\n",
                             embedded_find(shader_files, name)->text};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(sources), sources, NULL);
    glCompileShader(shader);
    GLint is_compiled = GL_FALSE;
    char log[1024] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return is_compiled ? PRILL_OK : FAIL(error, PRILL_SYSTEM_FAILURE, "the shader %s does not compile:\n%s", name, log);
}

// The uniform block keeps its default binding, which is 0. OpenGL ignores a sampler that the program lacks.
prill_status graphics_program(const char *vertex, const char *fragment, GLuint *program, prill_error *error) {
    *program = glCreateProgram();
    TRY(attach(*program, GL_VERTEX_SHADER, vertex, error));
    TRY(attach(*program, GL_FRAGMENT_SHADER, fragment, error));
    glLinkProgram(*program);
    GLint is_linked = GL_FALSE;
    char log[1024] = "";
    glGetProgramiv(*program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(*program, sizeof log, NULL, log);
    if (!is_linked)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "the shaders %s and %s do not link:\n%s", vertex, fragment, log);
    for (size_t unit = 0; unit < COUNT_OF(sampler_names); unit++)
        glProgramUniform1i(*program, glGetUniformLocation(*program, sampler_names[unit]), (GLint)unit);
    return graphics_check("building the shaders", error);
}

// How the host's texels are laid out, for each of the formats in use.
static void describe_texels(GLenum format, GLenum *layout, GLenum *type) {
    *layout = format == GL_DEPTH_COMPONENT32F        ? GL_DEPTH_COMPONENT
              : format == GL_R32UI                   ? GL_RED_INTEGER
              : format == GL_R8 || format == GL_R32F ? GL_RED
                                                     : GL_RGBA;
    *type = format == GL_R32UI ? GL_UNSIGNED_INT : format == GL_R8 || format == GL_RGBA8 ? GL_UNSIGNED_BYTE : GL_FLOAT;
}

void graphics_texture(GLuint *texture, texture_unit unit, GLenum format, picture_size size, const void *texels) {
    if (!*texture)
        glGenTextures(1, texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, *texture);
    GLenum layout, type;
    describe_texels(format, &layout, &type);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, size.width, size.height, 0, layout, type, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void graphics_replace_texels(texture_unit unit, GLenum format, picture_size size, int pitch, const void *texels) {
    GLenum layout, type;
    describe_texels(format, &layout, &type);
    glActiveTexture(GL_TEXTURE0 + unit);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, pitch);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, layout, type, texels);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void graphics_vertex_buffer(GLuint *array, GLuint *buffer) {
    glGenVertexArrays(1, array);
    glGenBuffers(1, buffer);
    glBindVertexArray(*array);
    glBindBuffer(GL_ARRAY_BUFFER, *buffer);
}

void graphics_attribute(GLuint location, GLint count, GLenum type, size_t stride, size_t offset) {
    const void *place = (const void *)offset; // NOLINT(performance-no-int-to-ptr): OpenGL takes offsets as pointers
    glEnableVertexAttribArray(location);
    if (type == GL_UNSIGNED_INT)
        glVertexAttribIPointer(location, count, type, (GLsizei)stride, place);
    else
        glVertexAttribPointer(location, count, type, type == GL_SHORT, (GLsizei)stride, place);
}
