#pragma once

// What is compared: pipelines, and the image that they run on.

#include "compare/defines.hpp"

#include <texel/pipeline.hpp>

namespace texel::compare {

struct Subject {
  std::string name;
  Pipeline pipeline;
  Format format{};   ///< Of its source.
  Defines defines{}; ///< Those that its pipeline was given.
  /// A brief run tries other layouts on this one alone, which is quick to compile.
  bool tries_layouts = false;
};

/// Enlarge, shrink, rotate, blur, a stencil and a colour look. `settings` is a pipeline with no
/// operations.
std::vector<Subject> standard_subjects(const Pipeline& settings, Format format);
/// Those, and one of each other kind of work that tuning tells apart. Names include the format.
std::vector<Subject> tuning_subjects(const Pipeline& settings, Format format);
/// Named after its operations, such as "resize 50%, blur 2".
Subject own_subject(const Pipeline& pipeline, Format format);

/// 8-bit RGB with ramps, hard edges and grain, so that any wrong weight or position shows. Any
/// alpha is opaque.
Image generated_image(Size size, bool has_alpha = false);

} // namespace texel::compare
