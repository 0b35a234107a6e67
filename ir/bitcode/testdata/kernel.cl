// The source of the clang*.bc and clang*.ll files; the script "generate" makes them.
typedef float float4 __attribute__((ext_vector_type(4)));
typedef int int2 __attribute__((ext_vector_type(2)));
float4 __attribute__((overloadable)) read_imagef(read_only image2d_t, sampler_t, int2);

struct list;
struct owner { global struct list *items; };
struct list { struct owner owner; float weight[2]; };
enum side { left = -1, right };
constant float table[2] = {0.5f, 2};

static float4 pick(read_only image2d_t image, sampler_t sampler, int x) {
  return read_imagef(image, sampler, (int2)(x, 1));
}

kernel void blend(global float4 *out, global struct list *list, read_only image2d_t image,
                  sampler_t sampler, enum side side, unsigned n) {
  for (unsigned i = 0; i < n; i++)
    out[i] = pick(image, sampler, side) * table[i & 1] + list->owner.items->weight[1] * (float)i + (float)side;
}
