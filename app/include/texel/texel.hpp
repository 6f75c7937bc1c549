#pragma once

#include <texel/device.hpp>
#include <texel/engine.hpp>
#include <texel/error.hpp>
#include <texel/image.hpp>
#include <texel/pipeline.hpp>
#include <texel/profile.hpp>
#include <texel/variant.hpp>
