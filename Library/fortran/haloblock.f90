! Layouts, halos, writing and reading, for programs that use mpi or mpi_f08.
!
! - Indices and steps count from 1. An array is u(x, y, z), or v(component, x, y, z).
! - The calls are those of haloblock.h, and are collective where they are there.
! - A call that fails fills `error`. Without that argument it stops the program, on all ranks.
module haloblock
    use, intrinsic :: iso_c_binding
    use mpi_f08, only: MPI_Comm
    use haloblock_c
    implicit none
    private
    public :: hblock_layout, hblock_halo, hblock_comm_create, hblock_comm_destroy
    public :: hblock_layout_create, hblock_layout_bounds, hblock_layout_destroy
    public :: hblock_halo_create, hblock_halo_begin, hblock_halo_end, hblock_halo_exchange
    public :: hblock_halo_destroy, hblock_writer_open, hblock_writer_begin_step
    public :: hblock_write_field, hblock_write_value, hblock_writer_end_step, hblock_writer_close
    public :: hblock_writer_set_sync
    public :: hblock_file_open, hblock_file_step_count, hblock_file_time, hblock_field_size
    public :: hblock_read, hblock_file_close

    integer, parameter, public :: HBLOCK_OK = 0
    integer, parameter, public :: HBLOCK_BOUNDARY_NONE = 0, HBLOCK_BOUNDARY_ZERO = 1, &
                                  HBLOCK_BOUNDARY_PERIODIC = 2
    integer, parameter, public :: HBLOCK_EXISTING_REFUSE = 0, HBLOCK_EXISTING_APPEND = 1, &
                                  HBLOCK_EXISTING_REPLACE = 2
    integer, parameter, public :: HBLOCK_COMPRESSION_NONE = 0, HBLOCK_COMPRESSION_GZIP = 1, &
                                  HBLOCK_COMPRESSION_ZSTD = 2

    type, public :: hblock_error
        integer :: status = HBLOCK_OK
        character(:), allocatable :: message
    end type

    type, public :: hblock_comm
        type(c_ptr), private :: handle = c_null_ptr
    end type

    type, public :: hblock_writer
        type(c_ptr), private :: handle = c_null_ptr
    end type

    type, public :: hblock_file
        type(c_ptr), private :: handle = c_null_ptr
    end type

    interface hblock_comm_create
        module procedure create_from_integer, create_from_type
    end interface

contains

    subroutine report(status, failure, error)
        integer, intent(in) :: status
        type(c_error), intent(in) :: failure
        type(hblock_error), intent(out), optional :: error
        character(size(failure%message)) :: message
        message = ""
        if (status /= HBLOCK_OK) then
            message = transfer(failure%message, message)
            message(index(message, c_null_char):) = ""
            if (.not. present(error)) error stop "HaloBlock: " // trim(message)
        end if
        if (present(error)) then
            error%status = status
            error%message = trim(message)
        end if
    end subroutine

    pure function c_text(text)
        character(*), intent(in) :: text
        character(len_trim(text) + 1) :: c_text
        c_text = trim(text) // c_null_char
    end function

    logical(c_bool) function is_set(option)
        logical, intent(in), optional :: option
        is_set = .false.
        if (present(option)) is_set = logical(option, c_bool)
    end function

    subroutine create_from_integer(mpi, comm, error)
        integer, intent(in) :: mpi
        type(hblock_comm), intent(out) :: comm
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        call report(c_comm_create(mpi, comm%handle, failure), failure, error)
    end subroutine

    subroutine create_from_type(mpi, comm, error)
        type(MPI_Comm), intent(in) :: mpi
        type(hblock_comm), intent(out) :: comm
        type(hblock_error), intent(out), optional :: error
        call create_from_integer(mpi%MPI_VAL, comm, error)
    end subroutine

    subroutine hblock_comm_destroy(comm)
        type(hblock_comm), intent(inout) :: comm
        call c_comm_destroy(comm%handle)
    end subroutine

    ! One block for each rank. `grid` is the ranks on each axis, of which zeros are chosen.
    subroutine hblock_layout_create(comm, sizes, layout, ghosts, boundary, grid, error)
        type(hblock_comm), intent(in) :: comm
        integer, intent(in) :: sizes(3)
        type(hblock_layout), intent(out) :: layout
        integer, intent(in), optional :: ghosts(3), boundary(3), grid(3)
        type(c_layout_spec) :: spec
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        spec = c_layout_spec(size=sizes, ranks=c_comm_size(comm%handle))
        if (present(grid)) spec%grid = grid
        if (present(ghosts)) layout%ghosts%radius = ghosts
        if (present(boundary)) layout%ghosts%boundary = boundary
        layout%comm = comm%handle
        call report(c_layout_create(spec, layout%handle, failure), failure, error)
    end subroutine

    ! The bounds of this rank's array, or with `owned` those without its ghosts.
    subroutine hblock_layout_bounds(layout, first, last, owned)
        type(hblock_layout), intent(in) :: layout
        integer, intent(out) :: first(3), last(3)
        logical, intent(in), optional :: owned
        type(c_ghosts) :: ghosts
        type(c_box) :: box
        ghosts = layout%ghosts
        if (is_set(owned)) ghosts = c_ghosts()
        box = c_layout_box(layout%handle, c_comm_rank(layout%comm), 0_c_int64_t, ghosts)
        first = int(box%lo) + 1
        last = int(box%hi)
    end subroutine

    subroutine hblock_layout_destroy(layout)
        type(hblock_layout), intent(inout) :: layout
        call c_layout_destroy(layout%handle)
    end subroutine

    ! For all arrays of the type and shape of this one. The layout must outlive the halo.
    subroutine hblock_halo_create(layout, array, halo, error)
        type(hblock_layout), intent(in) :: layout
        type(*), intent(in) :: array(..)
        type(hblock_halo), intent(out) :: halo
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        halo%layout = layout
        call report(c_halo_create(halo, array, failure), failure, error)
    end subroutine

    ! Declare the array asynchronous if you work on it between this call and the next.
    subroutine hblock_halo_begin(halo, array, error)
        type(hblock_halo), intent(inout), target :: halo
        type(*), asynchronous, target :: array(..)
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        call report(c_halo_begin(halo, array, failure), failure, error)
    end subroutine

    subroutine hblock_halo_end(halo, error)
        type(hblock_halo), intent(inout) :: halo
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        call report(c_halo_end(halo%handle, failure), failure, error)
    end subroutine

    subroutine hblock_halo_exchange(halo, array, error)
        type(hblock_halo), intent(inout), target :: halo
        type(*), asynchronous, target :: array(..)
        integer :: status
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        status = c_halo_begin(halo, array, failure)
        if (status == 0) status = c_halo_end(halo%handle, failure)
        call report(status, failure, error)
    end subroutine

    subroutine hblock_halo_destroy(halo)
        type(hblock_halo), intent(inout) :: halo
        call c_halo_destroy(halo%handle)
    end subroutine

    subroutine hblock_writer_open(comm, path, writer, existing, compression, file_per_step, error)
        type(hblock_comm), intent(in) :: comm
        character(*), intent(in) :: path
        type(hblock_writer), intent(out) :: writer
        integer, intent(in), optional :: existing, compression
        logical, intent(in), optional :: file_per_step
        type(c_writer_options) :: options
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        options = c_writer_options(file_per_step=is_set(file_per_step))
        if (present(existing)) options%existing = existing
        if (present(compression)) options%compression = compression
        call report(c_writer_open(comm%handle, c_text(path), options, writer%handle, failure), &
                    failure, error)
    end subroutine

    subroutine hblock_writer_begin_step(writer, time, error)
        type(hblock_writer), intent(in) :: writer
        real(c_double), intent(in) :: time
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        call report(c_writer_begin_step(writer%handle, time, failure), failure, error)
    end subroutine

    subroutine hblock_write_field(writer, name, layout, array, origin, spacing, on_cells, error)
        type(hblock_writer), intent(in) :: writer
        character(*), intent(in) :: name
        type(hblock_layout), intent(in) :: layout
        type(*), intent(in) :: array(..)
        real(c_double), intent(in), optional :: origin(3), spacing(3)
        logical, intent(in), optional :: on_cells
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        call report(c_write_field(writer%handle, c_text(name), layout, array, origin, spacing, &
                                  is_set(on_cells), failure), failure, error)
    end subroutine

    ! Rank 0's number is stored.
    subroutine hblock_write_value(writer, name, number, error)
        type(hblock_writer), intent(in) :: writer
        character(*), intent(in) :: name
        type(*), intent(in) :: number(..)
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        call report(c_write_value(writer%handle, c_text(name), number, failure), failure, error)
    end subroutine

    subroutine hblock_writer_set_sync(writer, syncs)
        type(hblock_writer), intent(in) :: writer
        logical, intent(in) :: syncs
        call c_writer_set_sync(writer%handle, logical(syncs, c_bool))
    end subroutine

    subroutine hblock_writer_end_step(writer, error)
        type(hblock_writer), intent(in) :: writer
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        call report(c_writer_end_step(writer%handle, failure), failure, error)
    end subroutine

    subroutine hblock_writer_close(writer, error)
        type(hblock_writer), intent(inout) :: writer
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        call report(c_writer_close(writer%handle, failure), failure, error)
    end subroutine

    ! `path` may be a pattern, such as run_*.h5.
    subroutine hblock_file_open(comm, path, file, error, settings)
        type(hblock_comm), intent(in) :: comm
        character(*), intent(in) :: path
        type(hblock_file), intent(out) :: file
        type(hblock_error), intent(out), optional :: error
        character(*), intent(in), optional :: settings(:)
        type(c_error) :: failure
        character(:), allocatable :: joined
        integer :: i
        joined = ""
        if (present(settings)) then
            do i = 1, size(settings)
                if (len_trim(settings(i)) > 0) joined = joined // trim(settings(i)) // c_null_char
            end do
        end if
        call report(c_open(comm%handle, c_text(path), joined // c_null_char, file%handle, failure), failure, error)
    end subroutine

    integer function hblock_file_step_count(file)
        type(hblock_file), intent(in) :: file
        hblock_file_step_count = c_file_step_count(file%handle)
    end function

    ! NaN if there is no such step.
    real(c_double) function hblock_file_time(file, step)
        type(hblock_file), intent(in) :: file
        integer, intent(in) :: step
        hblock_file_time = c_step_time(file%handle, step)
    end function

    subroutine hblock_field_size(file, step, name, sizes, components, error)
        type(hblock_file), intent(in) :: file
        integer, intent(in) :: step
        character(*), intent(in) :: name
        integer, intent(out) :: sizes(3)
        integer, intent(out), optional :: components
        integer(c_int64_t) :: found(4)
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        call report(c_field_size(file%handle, step, c_text(name), found, failure), failure, error)
        sizes = int(found(1:3))
        if (present(components)) components = int(found(4))
    end subroutine

    ! Fills the ghosts too, and converts the values to the array's type.
    subroutine hblock_read(file, step, name, layout, array, error)
        type(hblock_file), intent(in) :: file
        integer, intent(in) :: step
        character(*), intent(in) :: name
        type(hblock_layout), intent(in) :: layout
        type(*) :: array(..)
        type(hblock_error), intent(out), optional :: error
        type(c_error) :: failure
        call report(c_read(file%handle, step, c_text(name), layout, array, failure), failure, error)
    end subroutine

    subroutine hblock_file_close(file)
        type(hblock_file), intent(inout) :: file
        call c_file_close(file%handle)
    end subroutine
end module
