package vulkan

import (
	"cmp"

	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
)

func (r *run) dispatch(d *Dispatch) Result {
	r.begin()
	layout, allocations := r.bind(bindCompute, d.Resources, d.PushConstants)
	pipeline := r.own("vkDestroyPipeline", "vkCreateComputePipelines", nil, 1,
		&computePipelineInfo{header: header{sType: typeComputePipeline}, stage: r.stage(shaderCompute, d.Shader), layout: layout})
	r.barrier()
	r.record("vkCmdBindPipeline", bindCompute, pipeline)
	r.record("vkCmdDispatch", max(1, d.Groups[0]), max(1, d.Groups[1]), max(1, d.Groups[2]))
	return Result{Resources: r.finish(allocations)}
}

func (r *run) draw(d *Draw) Result {
	const pixelSize = 16
	d.Vertices = cmp.Or(d.Vertices, 3)
	r.begin()
	layout, allocations := r.bind(bindGraphics, d.Resources, d.PushConstants)
	target := r.image(Resource{
		Format: RGBA32Float, Width: d.Width, Height: d.Height, Data: make([]byte, pixelSize*d.Width*d.Height),
	}, imageUsageColorAttachment)
	pipeline := r.graphicsPipeline(d, layout)
	r.barrier()
	r.record("vkCmdBeginRendering", &renderingInfo{
		header: header{sType: typeRendering}, area: rectangle{width: d.Width, height: d.Height}, layers: 1,
		colors: flagged(0, renderingAttachment{header: header{sType: typeRenderingAttachment}, view: target.view, layout: layoutGeneral}),
	})
	r.record("vkCmdBindPipeline", bindGraphics, pipeline)
	for i, attribute := range d.Attributes {
		r.record("vkCmdBindVertexBuffers", i, 1, []handle{r.buffer(attribute.Data).buffer}, []uint64{0})
	}
	r.record("vkCmdDraw", d.Vertices, 1, 0, 0)
	r.record("vkCmdEndRendering")
	contents := r.finish(append(allocations, target))
	return Result{contents[:len(allocations)], driver.Values[[4]float32](contents[len(allocations)])}
}

func (r *run) graphicsPipeline(d *Draw, layout handle) handle {
	var bindings []vertexBinding
	var attributes []vertexAttribute
	for i, attribute := range d.Attributes {
		bindings = append(bindings, vertexBinding{binding: uint32(i), stride: uint32(len(attribute.Data)) / d.Vertices})
		attributes = append(attributes, vertexAttribute{location: uint32(i), binding: uint32(i), format: attribute.Format})
	}
	rendering := pipelineRenderingInfo{header: header{sType: typePipelineRendering}, formats: flagged(0, RGBA32Float)}
	return r.own("vkDestroyPipeline", "vkCreateGraphicsPipelines", nil, 1, &graphicsPipelineInfo{
		header:        header{typeGraphicsPipeline, &rendering.header},
		stages:        flagged(0, r.stage(shaderVertex, d.Vertex), r.stage(shaderFragment, d.Fragment)),
		vertexInput:   &vertexInputState{header{sType: typeVertexInput}, flagged(0, bindings...), listOf(attributes...)},
		inputAssembly: &inputAssemblyState{header: header{sType: typeInputAssembly}, topology: topologyTriangleList},
		viewport: &viewportState{
			header:    header{sType: typeViewport},
			viewports: flagged(0, viewport{width: float32(d.Width), height: float32(d.Height), maxDepth: 1}),
			scissors:  listOf(rectangle{width: d.Width, height: d.Height}),
		},
		rasterization: &rasterizationState{header: header{sType: typeRasterization}, lineWidth: 1},
		multisample:   &multisampleState{header: header{sType: typeMultisample}, samples: 1},
		colorBlend:    &colorBlendState{header: header{sType: typeColorBlend}, attachments: flagged(0, attachmentBlend{writeMask: colorComponentsAll})},
		layout:        layout,
	})
}

func (r *run) stage(stage uint32, s Shader) stageInfo {
	words, err := spirv.Decode(s.Module)
	if err != nil {
		driver.Failf("%v", err)
	}
	var entries []constantEntry
	var data []byte
	for id, value := range s.Constants {
		entries = append(entries, constantEntry{id, uint32(len(data)), len(value)})
		data = append(data, value...)
	}
	return stageInfo{
		header:    header{sType: typeStage},
		stage:     stage,
		module:    r.create("ShaderModule", &shaderModuleInfo{header: header{sType: typeShaderModule}, size: len(s.Module), code: &words[0]}),
		entry:     driver.CString(cmp.Or(s.Entry, "main")),
		constants: &specialization{listOf(entries...), len(data), listOf(data...).first},
	}
}
